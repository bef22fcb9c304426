"""What the league offers to whoever runs an event, with a stand-in for the event itself."""

import pytest

from farside.league.context import Company
from farside.runtime.callers import Caller
from farside.v1 import chat_pb2, players_pb2
from tests.support.league import PASSWORD, league_at, new_username, settings_of
from tests.support.tables import eventually, refusal_of, seated


@pytest.fixture
async def league(system):
    async with league_at(settings_of(system)) as parts:
        yield parts


async def test_a_director_makes_a_guest_and_reissues_their_link(system, league):
    async with seated(system, 1, game=None) as table:
        director, phone = table.ids[0], await table.visitor()
        lost, link = [
            await league.players.invite("Imported", by=director, request_key="row 1") for _ in range(2)
        ]
        assert lost.player_id == link.player_id
        assert (await phone.redeem_sign_in_link(link.url)).name == "Imported"
        assert not (await league.players.invite("Imported", by=director, request_key="row 1")).code

        again = await league.players.reissue_link(link.player_id, by=director)
        borrowed = await table.visitor()
        assert (await borrowed.redeem_sign_in_link(again.code)).player_id == link.player_id
        assert (await refusal_of(phone.get_me())).code == "unauthenticated"

        await borrowed.create_account(new_username(), PASSWORD)
        assert (
            await refusal_of(league.players.reissue_link(link.player_id, by=director))
        ).code == "forbidden"


async def test_only_an_events_director_mutes_renames_or_switches_its_chat_off(system, league):
    async with seated(system, 4, game=None) as table:
        director, entrant, caster, stranger = table.ids
        event_id = new_username()

        async def company(asked):
            return Company({director}, {entrant}, {caster}) if asked == event_id else None

        def call(who, name, request, **fields):
            return league.handlers[name](Caller(who, "127.0.0.1"), request(event_id=event_id, **fields))

        def say(who):
            return call(who, "SendChat", chat_pb2.SendChatRequest, text="Hello")

        def order(who, word):
            return call(who, "ModerateChat", chat_pb2.ModerateChatRequest, order=word, player_id=entrant)

        def rename(who, whom):
            return call(who, "RenamePlayer", players_pb2.RenamePlayerRequest, player_id=whom, name="Renamed")

        league.company = company
        assert (await say(entrant)).channel == "event"
        for refused in (
            say(caster),
            say(stranger),
            order(entrant, "off"),
            rename(entrant, director),
            rename(director, stranger),
        ):
            assert (await refusal_of(refused)).code == "forbidden"
        for word, undo, why in (("mute", "unmute", "muted"), ("off", "on", "switched off")):
            await order(director, word)
            assert why in (await refusal_of(say(entrant))).message
            await say(director)
            await order(director, undo)
            await say(entrant)
        await rename(director, entrant)

        async def renamed():
            return (await table.clients[1].get_me()).name == "Renamed"

        await eventually(renamed)
