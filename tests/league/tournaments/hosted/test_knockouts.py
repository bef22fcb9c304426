"""A knockout's corrections reach its matches, through the real services."""

from functools import partial

from tests.support.events import event_of


async def test_a_correction_reseats_the_final_and_its_tie_break_is_shown_on_the_match(system):
    async with event_of(system, 4, start=True, stages=[{"format": "knockout"}]) as venue:
        for table in (1, 2):
            await venue.concede(1, table)
        wrong = await venue.match_at(2, 1)
        semi = await venue.decided(1, 1)
        assert [(seat.outcome, seat.remark) for seat in semi.seats] == [
            ("played_out", "through"),
            ("resigned", "resigned"),
        ]

        await venue.desk.set_result(1, 1, [2, 1])
        final = await venue.match_at(2, 1)
        assert semi.seats[1].entrant.entrant in await venue.seats(2, 1)
        await venue.until(
            partial(venue.public.get_match, wrong), lambda m: m.result and m.result.cause == "void"
        )

        event = await venue.desk.set_result(2, 1, [1, 1], [9, 9])
        assert event.headline.endswith(", as the better seed.")
        match = await venue.until(
            partial(venue.public.get_match, final), lambda m: m.result and m.result.tie_break
        )
        assert [match.players[seat].player_id for seat in match.result.winners] == [
            event.winners[0].player.player_id
        ]
