"""What `serve`, `doctor` and `status` ask of a Redis that the host runs."""

import asyncio

from farside.runtime.process import CannotStart
from farside.runtime.refusals import Refusal
from farside.store.connection import Durability, Store, check_format
from farside.store.status import read_format
from farside.supervisor.terminal import CannotServe


def check_hosts_redis(what: str, url: str, replica_acks: int = 0) -> Durability:
    """`what` is "store" or "broker". Raises CannotServe, naming the flag: the URL may hold a password."""
    try:
        return asyncio.run(_check(what, url, replica_acks))
    except (Refusal, CannotStart) as error:
        cause = str(error.__cause__ or error).rstrip(".")
        if cause.startswith("LOADING"):
            return Durability([], [f"the {what} is still loading its data."])
        raise CannotServe(f"Can't use the Redis at --{what}-url: {cause}.") from None


async def _check(what: str, url: str, replica_acks: int) -> Durability:
    store = Store(url, replica_acks=replica_acks if what == "store" else 0, what=what)
    try:
        if what != "store":
            await store.ping()
            return Durability([], [])
        if found := (await read_format(store))[0]:
            check_format(found)
        await store.try_writing()
        faults, unknown = await store.durability()
        if replica_acks and (most := await store.most_replicas()) > replica_acks:
            unknown.append(
                f"a primary has {most} replicas, and --replica-acks waits for {replica_acks}, so a failover "
                "is safe only if it promotes the one with the most: see docs/failover.md."
            )
        return Durability(faults, unknown)
    finally:
        await store.close()


def answers(what: str, url: str) -> bool:
    try:
        asyncio.run(_check(what, url, 0))
    except (Refusal, CannotStart):
        return False
    return True
