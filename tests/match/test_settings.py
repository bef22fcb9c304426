"""A match's settings arrive whole. A new one needs no change here."""

import msgspec

from farside.runtime import match_settings
from farside.store.records import read_header
from farside.v1.match_pb2 import CreateRequest
from farside.v1.table_pb2 import Match, MatchSettings, Player
from tests.support.events import event_of
from tests.support.tables import refusal_of, seated

OLD = MatchSettings(private=True, delay_s=1.5, casters=["cy"])


def every_setting(caster_id):
    values = {bool: True, int: 1, float: 0.5, str: "x"}
    blank = MatchSettings()
    names = blank.DESCRIPTOR.fields_by_name
    return {name: values.get(type(getattr(blank, name))) for name in names} | {"casters": [caster_id]}


async def test_every_setting_reaches_the_invitation_the_match_and_its_rematch(system):
    async with seated(system, game=None) as table:
        ann, bo = table.clients
        settings = every_setting((await table.guest())[1])
        made = await ann.create_match("deep-scan", [table.ids[0], "open"], settings=settings)
        offered, started = await ann.get_match(made.match_id), await bo.join_match(made.invitation)
        await bo.resign(made.match_id)
        await ann.rematch(made.match_id, bot_pace_ms=1)
        rematch = await bo.rematch(made.match_id)

    for match in (offered, started, rematch):
        assert msgspec.to_builtins(match.settings) == settings
        assert (match.private, match.delay_s, len(match.casters)) == (True, 0.5, 1)


async def test_an_event_gives_its_matches_every_setting_that_its_terms_do_not_decide(system):
    settings = every_setting("") | {"private": False, "delay_s": 0, "casters": []}
    async with event_of(system, 2, start=True, match_settings=settings, terms={"delay_s": 2}) as venue:
        match = await venue.public.get_match(await venue.match_at(1, 1))
        private = venue.director.create_event("Shut", "deep-scan", match_settings={"private": True})
        assert "can't be private" in (await refusal_of(private)).message

    assert msgspec.to_builtins(match.settings) == settings | {"delay_s": 2}


def test_what_was_stored_before_settings_were_whole_still_gives_them():
    header = read_header(
        b'{"format":1,"match_id":"m","setup":{},"seed_hash":"","players":[],"created_ms":0,"began_ms":0,'
        b'"private":true,"delay_ms":1500,"casters":["cy"]}'
    )
    match_settings.fill_in(summary := Match(private=True, delay_s=1.5, casters=[Player(player_id="cy")]))
    offer = CreateRequest(private=True, delay_s=1.5, casters=["cy"])

    assert [header.settings, summary.settings, match_settings.asked_in(offer)] == [OLD] * 3
