"""A Redis that the host runs: TLS, sockets, ACLs and old versions, each with a real server."""

import asyncio
import re
import subprocess
from contextlib import ExitStack, contextmanager

import pytest
import redis

from farside.maintenance.backup import back_up
from farside.maintenance.status import store_status
from farside.maintenance.stores import on_store
from farside.rules.broker import WorkerBroker
from farside.runtime.process import CannotStart
from farside.runtime.redis_url import RedisUrl
from farside.runtime.refusals import Refusal
from farside.runtime.settings import Settings
from farside.runtime.settings_check import faults_of
from farside.store.connection import Store
from farside.supervisor.hosts_redis import check_hosts_redis
from farside.supervisor.ports import Ports
from farside.supervisor.redis_program import find_redis
from farside.supervisor.terminal import CannotServe
from tests.support import programs
from tests.support.certificates import self_signed
from tests.support.system import wait_until

ACL = "~farside:* +@all -@admin -@dangerous +info +keys +bgrewriteaof +psync +replconf"
"""As docs/failover.md gives it."""


@contextmanager
def running(folder, settings, *flags, program=None):
    folder.mkdir(exist_ok=True)
    (folder / "redis.conf").write_text(f"bind 127.0.0.1\n{settings}\n")
    log = folder / "log"
    with log.open("wb") as output:
        process = subprocess.Popen([program or find_redis(), "redis.conf", *flags], cwd=folder, stdout=output)
    try:
        wait_until(lambda: process.poll() is not None or re.search("Ready to|\\+monitor", log.read_text()))
        assert process.poll() is None, log.read_text()
        yield
    finally:
        process.kill()
        process.wait()


@pytest.fixture(scope="module")
def hosted(tmp_path_factory):
    """Like a provider's: TLS, an ACL, and no CONFIG. It has a plain port and a socket too, and a Sentinel."""
    folder = tmp_path_factory.mktemp("hosted")
    cert, key = self_signed(folder)
    tls = f"tls-cert-file {cert}\ntls-key-file {key}\ntls-ca-cert-file {cert}\ntls-replication yes"
    with ExitStack() as stack:
        ports = stack.enter_context(Ports())
        plain, secure, sentinel = (ports.reserve() for _ in range(3))
        settings = f"""port {plain}\ntls-port {secure}\n{tls}\ntls-auth-clients no\nunixsocket redis.sock
            requirepass secret\nappendonly yes\nappendfsync always\nrepl-diskless-sync-delay 0
            rename-command CONFIG ""\nuser farside on >secret {ACL}
            user reader on >secret ~* +@read +@connection"""
        stack.enter_context(running(folder, settings))
        settings = f"""port 0\ntls-port {sentinel}\n{tls}\nrequirepass watch
            sentinel monitor club 127.0.0.1 {secure} 1\nsentinel auth-pass club secret"""
        stack.enter_context(running(folder / "sentinel", settings, "--sentinel"))
        yield {
            "plain": f"127.0.0.1:{plain}",
            "tls": f"127.0.0.1:{secure}",
            "sentinel": f"127.0.0.1:{sentinel}",
            "socket": folder / "redis.sock",
            "ca": f"ssl_ca_certs={cert}",
            "own": f"ssl_certfile={cert}&ssl_keyfile={key}",
        }


def test_each_way_to_reach_a_store_opens_it_and_backs_it_up(hosted, tmp_path):
    for form in (
        "rediss://farside:secret@{tls}?{ca}",
        "rediss://:secret@{tls}/2?ssl_cert_reqs=CERT_NONE",
        "unix://:secret@{socket}?db=3",
        "rediss+sentinel://farside:secret@{sentinel}/club/4?{ca}&{own}&sentinel_password=watch",
    ):
        url = form.format(**hosted)
        assert list(faults_of(Settings(store_url=url))) == []
        on_store(url, Store.open)
        assert back_up(url, tmp_path / "backup", live=True).keys == 1, form


def test_a_store_that_sends_its_snapshot_from_disk_is_backed_up(redis_server, tmp_path):
    on_store(redis_server.url, Store.open)
    with redis.Redis.from_url(redis_server.url) as server:
        server.config_set("repl-diskless-sync", "no")

    assert back_up(redis_server.url, tmp_path / "backup", live=True).keys == 1


def test_a_worker_reaches_its_broker_by_tls_or_a_socket(hosted):
    for form in ("rediss://:secret@{tls}?{ca}&ssl_cert_reqs=CERT_REQUIRED", "unix://:secret@{socket}"):
        broker = WorkerBroker(form.format(**hosted))
        broker.wait_until_up()
        assert broker.pool.get_connection().password == "secret"
        broker.pool.disconnect()


def test_a_store_that_hides_its_settings_gets_a_warning_and_no_fault(hosted):
    url = "redis://:secret@{plain}".format(**hosted)

    (warning,) = check_hosts_redis("store", url).unknown

    assert "won't say whether its appendfsync is always" in warning
    assert [each for each in on_store(url, store_status).faults if "lost" in each] == []


def test_a_fault_that_waiting_wont_mend_is_named_and_stops_a_start(hosted):
    of_one_server = {
        "redis://:guess@{plain}": "refused the password",
        "redis://{plain}": "demands a password",
        "redis://:secret@{plain}/99": "no database of that number",
        "rediss://:secret@{tls}": r"untrusted certificate \(self.signed certificate\)",
    }
    of_a_store = {
        "redis://reader:secret@{plain}": "ACL that forbids this user the command eval",
        "redis+cluster://:secret@{plain}": "isn't a cluster",
        "redis+sentinel://:secret@{plain}/club": "names a Redis where it must name Sentinels",
        "rediss://:watch@{sentinel}?{ca}&{own}": "is a Sentinel",
        "rediss+sentinel://:secret@{sentinel}/club?{ca}&{own}": "Sentinel that refused .* sentinel_password",
        "rediss+sentinel://:watch@{sentinel}/pub?{ca}&{own}": "knows a primary by the name 'pub'",
    }
    for form, cause in (of_one_server | of_a_store).items():
        with pytest.raises(CannotStart, match=cause):
            on_store(form.format(**hosted), lambda store: asyncio.wait_for(store.open(), 20))
        with pytest.raises(CannotServe, match=cause):
            check_hosts_redis("store", form.format(**hosted))
    for form, cause in of_one_server.items():
        with pytest.raises(CannotStart, match=f"The broker .*{cause}"):
            WorkerBroker(form.format(**hosted)).wait_until_up()


def test_redis_6_is_refused_as_a_store_and_as_a_broker(tmp_path):
    with Ports() as ports:
        port = ports.reserve()
        with running(tmp_path, f"port {port}", program=programs.fetched("redis-server@6")):
            for what in ("store", "broker"):
                with pytest.raises(CannotServe, match=r"is Redis 6\.2\.\d+, and Farside needs 7\.0"):
                    check_hosts_redis(what, f"redis://127.0.0.1:{port}")


async def test_no_connection_stays_on_a_primary_that_has_become_a_replica(redis_server):
    store = Store(redis_server.url)
    await asyncio.gather(*(store.call("BLPOP", "nothing", 0.01) for _ in range(3)))
    with redis.Redis.from_url(redis_server.url) as server, Ports() as ports:
        server.replicaof("127.0.0.1", ports.reserve())

        for command in (("SET", "key", 1), ("GET", "key")):
            with pytest.raises(Refusal):
                await store.call(*command)

        await asyncio.to_thread(wait_until, lambda: len(server.client_list()) == 1)


def test_a_url_names_several_sentinels_and_its_secrets_are_unquoted():
    url = RedisUrl.read("redis+sentinel://ann:p%40ss@one:1,[::1]:2,three/my%20club/5?sentinel_password=a%26b")

    assert url.places == (("one", 1), ("::1", 2), ("three", 26379))
    assert (url.username, url.password, url.sentinel_password) == ("ann", "p@ss", "a&b")
    assert (url.name, url.database) == ("my club", 5)
    assert "p@ss" not in repr(url)


@pytest.mark.parametrize(
    ("given", "fault"),
    [
        ({"store_url": "redis+sentinel://:hunter2@a:1,b:2"}, "must name the primary"),
        ({"store_url": "redis+sentinel://localhost:1,b:2/club"}, "needs a password"),
        ({"store_url": "redis://:hunter2@a:1,b:2"}, "must be a Redis URL"),
        ({"store_url": "redis://:hunter2@a:x"}, "must be a Redis URL"),
        ({"store_url": "redis://:hunter2@a?ssl_ca_certs=ca.pem"}, "must begin with rediss"),
        ({"store_url": "rediss://:hunter2@a?ssl_ca_certs=/no/such.pem"}, "No such file"),
        ({"broker_url": "redis+cluster://:hunter2@a"}, "must name one Redis"),
        ({"replica_acks": -1}, "--replica-acks must be from 0"),
    ],
)
def test_a_setting_that_cant_work_is_explained(given, fault):
    (found,) = faults_of(Settings(**given))

    assert fault in found
    assert "hunter2" not in found
