"""Each device's Web Push subscription, and the sending of a notice to all of a player's devices."""

import re

import msgspec

from farside.league.core.outbound import Outbound
from farside.league.notices import plan, web_push
from farside.league.players import model
from farside.league.players.directory import Players, check_signed_in
from farside.runtime.callers import Caller
from farside.runtime.inputs import check_range
from farside.runtime.process import now_ms
from farside.runtime.refusals import Refusal
from farside.store.connection import Store
from farside.store.league import deliveries, turns
from farside.store.players import Profile
from farside.v1 import players_pb2 as pb

AFTER_S_DEFAULT = 10
SITE = re.compile(r"https://[A-Za-z0-9.:\[\]-]{1,260}")


class Pushes:
    def __init__(self, store: Store, players: Players, outbound: Outbound, public_url: str) -> None:
        self._store, self._players, self._outbound = store, players, outbound
        self._public_url = public_url
        self._sender: web_push.Sender | None = None
        outbound.on_gone = self._drop

    async def get_push(self, caller: Caller, _: pb.GetPushRequest) -> pb.Push:
        return await self._shown(await self._players.streams.get(caller.signed_in()), caller)

    async def set_push(self, caller: Caller, request: pb.SetPushRequest) -> pb.Push:
        me, wanted = caller.signed_in(), model.PushSet(caller.token_id)
        if request.endpoint:
            after_s = request.after_s if request.HasField("after_s") else AFTER_S_DEFAULT
            check_range("after_s", after_s, plan.AFTER_S_MAX)
            if request.site and not SITE.fullmatch(request.site):
                raise Refusal("bad_request", "site must be an origin, such as https://games.example.")
            endpoint = self._outbound.check_url(request.endpoint)
            wanted = model.PushSet(
                caller.token_id, endpoint, request.p256dh, request.auth, after_s, request.site
            )
            await self._players.change_rate.take(me)
            (await self._get_sender()).check(wanted)

        def decide(player: model.Player, _: Profile) -> list[model.Event]:
            check_signed_in(player, caller)
            return [] if _device_of(player, caller) == wanted else [wanted]

        player = await self._players.change(me, decide)
        if request.endpoint:
            await turns.subscribe(self._store, me)
        return await self._shown(player, caller)

    async def send(self, player: model.Player, notice_id: str, push: plan.PushMessage) -> bool:
        """Gives whether any device was still to be sent a notice of that id."""
        sent = False
        payload = msgspec.json.encode({"title": push.title, "body": push.text, "path": push.path})
        for device in player.devices:
            delivery_id = f"push {notice_id} {player.player_id} {device.token_id}"
            if await deliveries.has_queued(self._store, delivery_id):
                continue
            body, headers = (await self._get_sender()).seal(device, payload, push.path, push.life_s)
            delivery = deliveries.Delivery(device.endpoint, body, "application/octet-stream", headers=headers)
            delivery.owner, delivery.until_ms = player.player_id, now_ms() + 1000 * push.life_s
            sent |= await self._outbound.deliver(delivery_id, delivery)
        return sent

    async def _shown(self, player: model.Player, caller: Caller) -> pb.Push:
        public_key = (await self._get_sender()).public_key
        return pb.Push(public_key=public_key, endpoint=_device_of(player, caller).endpoint)

    async def _get_sender(self) -> web_push.Sender:
        if self._sender is None:
            private_key = await deliveries.push_key(self._store, web_push.new_private_key())
            self._sender = web_push.Sender(private_key, self._public_url)
        return self._sender

    async def _drop(self, player_id: str, endpoint: str) -> None:
        await self._players.streams.change(
            player_id,
            lambda now: [model.PushSet(each.token_id) for each in now.devices if each.endpoint == endpoint],
        )


def _device_of(player: model.Player, caller: Caller) -> model.PushSet:
    own = (each for each in player.devices if each.token_id == caller.token_id)
    return next(own, model.PushSet(caller.token_id))
