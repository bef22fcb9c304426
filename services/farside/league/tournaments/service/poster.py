"""Queues a tournament's posts for its Discord or Slack channel, and tries webhooks out."""

import secrets
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

import msgspec

from farside.league.core import channels
from farside.league.core.outbound import Outbound
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine import posting
from farside.league.tournaments.machine.checks import require
from farside.league.tournaments.machine.state import State
from farside.league.tournaments.service.repository import Tournaments
from farside.league.tournaments.views import posts
from farside.runtime.process import now_ms
from farside.store.league.deliveries import Delivery
from farside.v1.desk_pb2 import WebhookTrial


@dataclass(eq=False)
class Poster:
    _tournaments: Tournaments
    _outbound: Outbound
    _public_url: str
    of_season: Callable[[State, bool], Awaitable[list[channels.Post]]] | None = None
    """It is given an event of a series that has just been decided, and whether that was by a correction."""

    async def post_due(self, state: State) -> int | None:
        """Gives when more is due, if nothing else happens."""
        if not 0 < (due_ms := posting.due_ms(state)) <= now_ms():
            return due_ms or None
        named = await self._tournaments.named(state)
        channel, url, logged = state.channel, state.webhook[0], len(state.log)
        if not channel.service:
            return None
        due = posts.posts_since(named, channel.logged)
        if self.of_season and posts.moves_its_season(state, channel.logged):
            has_ended = any(isinstance(each.record.event, ev.Ended) for each in state.log[channel.logged :])
            due += await self.of_season(state, not has_ended)
        # A repeat of the same news, after a crash or by another instance, has the same ids.
        name = f"{state.event_id}/post/{channel.logged}-{logged}"
        last = await self.queue(url, channel.service, name, due, channel.delivery)

        def mark(now: State) -> list[ev.Event]:
            return [ev.Posted(logged, last)] if now.channel.logged == channel.logged else []

        await self._tournaments.change(state.event_id, mark)
        return None

    async def queue(self, url: str, service: str, name: str, due: list[channels.Post], last: str) -> str:
        """They arrive in order, after the delivery `last`. Gives the id of the new last one."""
        for number, body in enumerate(body for post in due for body in self._bodies(service, post)):
            await self._outbound.deliver(f"{name}/{number}", Delivery(url, body, service=service, after=last))
            last = f"{name}/{number}"
        return last

    async def try_out(
        self, url: str, secret: str, service: str, path: str, about: dict[str, Any]
    ) -> WebhookTrial:
        """`about` is what a receiver of JSON is told, and has the name of the event or the series."""
        require(bool(url), "There is no webhook to try. Save its address first.", "conflict")
        if service:
            (body,) = self._bodies(service, posts.trial_post(about["name"], path))
            delivery = Delivery(url, body, service=service)
        else:
            delivery = Delivery(url, msgspec.json.encode({"type": "test", **about}), secret=secret)
        trouble = await self._outbound.try_out(f"trial/{secrets.token_hex(8)}", delivery)
        return WebhookTrial(arrived=not trouble, trouble=trouble)

    def _bodies(self, service: str, post: channels.Post) -> list[bytes]:
        return channels.bodies(service, post, self._public_url.rstrip("/"))
