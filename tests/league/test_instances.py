"""Tests that break their system, or need one with no admin. They share it, and each leaves it whole."""

import asyncio
import signal
from collections import Counter

import pytest

from farside.league.main import rebuild
from farside.runtime import proto_json
from farside.runtime.callers import Caller
from farside.runtime.process import now_ms
from farside.store import keys
from farside.store.league.tournaments import HEARTBEAT
from farside.v1 import events_pb2, league_pb2, ratings_pb2
from tests.support.events import event_of
from tests.support.league import (
    PASSWORD,
    call_as_host,
    everything_in,
    league_at,
    new_admin,
    new_username,
    second_league,
    settings_of,
)
from tests.support.system import System
from tests.support.tables import eventually, refusal_of, seated, store_of


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    with System(tmp_path_factory.mktemp("league"), ["--games", "deep-scan"]) as system:
        yield system


async def test_a_link_makes_the_first_admin_and_only_the_first(own):
    async with seated(own, 0, game=None) as table:
        first, second = [
            await call_as_host(own, "MakeAdminLink", league_pb2.MakeAdminLinkRequest()) for _ in "12"
        ]
        host = await table.visitor()
        await host.redeem_sign_in_link(first.url)
        assert (await host.get_account()).profile.admin
        assert (await refusal_of(host.redeem_sign_in_link(second.url))).code == "not_found"
        assert (
            await refusal_of(call_as_host(own, "MakeAdminLink", league_pb2.MakeAdminLinkRequest()))
        ).code == "already_done"
        assert "only admin" in (await refusal_of(host.delete_player())).message


async def test_all_that_is_derived_is_remade_from_the_streams(own):
    async with seated(own, 3) as table:
        admin, (ada, bo, cy) = await new_admin(own, table), table.clients
        await ada.create_account(new_username(), PASSWORD)
        await ada.revoke_token((await ada.create_token()).token_id)
        await ada.create_bot("Tin")
        await admin.ban_player(table.ids[1])
        await cy.delete_player()

        with store_of(own) as store:

            async def has_result():
                return store.hexists("farside:{league}:results:positions", table.match_id)

            def derived():
                names = ("players*", "tokens", "admins", "unlisted", "username:*", "results:positions")
                return {
                    k: v
                    for name in names
                    for k, v in everything_in(store, "farside:{league}:" + name).items()
                }

            await eventually(has_result)
            before = derived()
            assert len(before) >= 8
            store.delete(*before)
            store.hset("farside:{league}:tokens", "stray", "nobody")
            await rebuild(settings_of(own))
            assert derived() == before
        assert "banned" in (await refusal_of(bo.get_me())).message


async def test_matches_are_played_while_the_league_is_down_and_count_afterwards(own):
    async with seated(own) as table:
        own.send_signal("league-1", signal.SIGSTOP)
        try:
            await table.start("deep-scan")
            await table.move(4)
            await table.clients[0].resign(table.match_id)
            assert own.is_healthy()
        finally:
            await asyncio.to_thread(own.kill, "league-1")
        await table.clients[0].list_turns()
        with store_of(own) as store:

            async def counted():
                return store.hexists("farside:{league}:results:positions", table.match_id)

            await eventually(counted)


async def test_each_ticket_makes_one_match_with_two_instances_racing_and_both_killed(own):
    """lichobile #1781: one seek, two games."""
    players, rounds = 24, 10
    async with seated(own, players, game=None) as table:
        ended = []

        async def seek(client, number):
            # Every queue gets a ticket from every player, so that none is left over.
            for size in range(rounds):
                wanted = {
                    "table_size": 2 + size % 3,
                    "clock": {"bank_s": 5000 + size},
                    "rating": 1500 + number,
                }
                ticket = await client.create_ticket("deep-scan", **wanted)
                ended.append((table.ids[number], await client.wait_for_ticket(ticket.ticket_id)))

        async def reached(share):
            while len(ended) < share * players * rounds:  # noqa: ASYNC110
                await asyncio.sleep(0.001)

        with second_league(own) as second, store_of(own) as store:
            await eventually(lambda: asyncio.to_thread(lambda: store.zcard(keys.instances("league")) == 2))
            await asyncio.sleep(0.5)
            seeking = asyncio.gather(*(seek(client, number) for number, client in enumerate(table.clients)))
            await reached(0.35)
            await asyncio.to_thread(own.kill, "league-1")
            await reached(0.75)
            second.kill()
            await seeking

        assert Counter(ticket.status for _, ticket in ended) == {"matched": players * rounds}
        for client, player_id in zip(table.clients, table.ids, strict=True):
            seated_at = await client.list_matches(mine=True)
            assert sorted(each.match_id for each in seated_at) == sorted(
                t.match_id for p, t in ended if p == player_id
            )


async def test_a_tournament_of_23_goes_through_a_withdrawal_a_correction_and_a_kill_to_its_final(own):
    """Two instances race to pair each round (lila #12147), and results come together (lila #5152)."""
    stages = [{"format": "swiss", "rounds": 3}, {"format": "knockout", "cut": 4}]
    settings = {"table_size": 4, "stages": stages, "rated": True, "options": {"round_limit": 4}}
    async with event_of(own, 23, no_show_s=3_600, **settings) as venue:
        first_round, go_on = {f"{venue.event_id}-{table}" for table in range(1, 7)}, asyncio.Event()

        async def hold_after_round_one(match_id):
            if match_id not in first_round:
                await go_on.wait()

        with second_league(own) as second:
            attending = [venue.attend(client, hold_after_round_one) for client in venue.clients]
            await venue.desk.start_event()
            for table in range(1, 7):
                await venue.match_at(2, table)
            await venue.desk.withdraw_entrant(7, reason="Called away.")
            await venue.desk.set_result(1, 1, [4, 3, 2, 1], reason="A misread card.")
            go_on.set()
            await venue.until_event(lambda event: event.round.round > 2 or event.round.tables_left < 6)
            second.kill()
            await asyncio.to_thread(own.kill, "league-1")
        await asyncio.gather(*attending)

        event, swiss = await venue.seen.get_event(), await venue.seen.list_rounds(1)
        assert (event.status, len(event.winners)) == ("finished", 1)
        assert [sorted(len(table.seats) for table in each.tables) for each in swiss] == [
            [3, 4, 4, 4, 4, 4],
            [3, 4, 4, 4, 4, 4],
            [3, 3, 4, 4, 4, 4],
        ]
        assert [seat.points for seat in swiss[0].tables[0].seats] == [0, 1, 2, 3]
        points = Counter()
        for played in swiss:
            seats = [seat for table in played.tables for seat in table.seats]
            assert sorted(seat.entrant.entrant for seat in seats) == [
                number for number in range(1, 24) if number != 7 or played.round < 3
            ]
            points.update({seat.entrant.entrant: seat.points for seat in seats})
        (standings,) = (await venue.seen.get_standings(1)).groups
        assert {row.entrant.entrant: row.points for row in standings.rows} == points
        best = [row.entrant.entrant for row in standings.rows if row.entrant.entrant != 7][:4]
        assert sorted(await venue.seats(4, 1)) == sorted(best)
        assert Counter(entry.kind for entry in await venue.log())["round_released"] == 4

        for number, (client, player_id) in enumerate(zip(venue.clients, venue.ids, strict=True), 1):
            tables = 2 if number == 7 else 3 + (number in best)
            assert len(await client.list_matches(mine=True, status="finished")) == tables
            assert len(await client.get_rating_history(player_id, "deep-scan")) == tables

        # An instance that has only the streams agrees with the one that saw it all.
        async with league_at(settings_of(own)) as fresh:
            asked = events_pb2.StageRequest(event_id=venue.event_id, stage=1)
            rebuilt = await fresh.handlers["GetStandings"](Caller("", ""), asked)
            assert proto_json.to_plain(rebuilt) == await venue.public.call(
                "GetStandings", **proto_json.to_plain(asked)
            )
            for player_id in venue.ids:
                (live,) = await venue.public.list_ratings(player_id)
                whose = ratings_pb2.ListRatingsRequest(player_id=player_id)
                (folded,) = (await fresh.handlers["ListRatings"](Caller("", ""), whose)).ratings
                assert folded.rating == live.rating


async def test_a_league_service_that_comes_back_puts_the_time_cap_back(own):
    async with event_of(own, 2, start=True, terms={"time_cap_s": 3_600}) as venue:
        ends_ms = (await venue.seen.get_round()).ends_ms
        with store_of(own) as store:
            own.send_signal("league-1", signal.SIGSTOP)
            store.hset(HEARTBEAT, "seen", now_ms() - 600_000)
            await asyncio.to_thread(own.kill, "league-1")
        later = await venue.until(venue.seen.get_round, lambda shown: shown.ends_ms != ends_ms)
        assert later.ends_ms - ends_ms >= 600_000
