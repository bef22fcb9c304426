"""What must hold of a tournament after every step, judged by what its readers are shown."""

import json
import re
from collections import Counter
from itertools import pairwise

from farside.league.tournaments.machine import entry
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.views import explanations, exports, places, rounds, standings, summary, teams
from farside.runtime.refusals import Refusal
from farside.text import folded


class Invariants:
    """It remembers the past, to see that it stays as it was."""

    def __init__(self, tournament):
        self.tournament = tournament
        self.seats = {}
        self.stages = {}
        self.log = []

    def check(self, *, ruled):
        """`ruled`: the step was a director's ruling, which alone may change a finished stage."""
        state, named = self.tournament.state, self.tournament.named()
        public = summary.public_event(named)
        shown = [rounds.round_of(named, played) for played in state.rounds]
        for played, seen in zip(state.rounds, shown, strict=True):
            assert (
                public.stages[played.stage - 1].round_names[
                    played.number - public.stages[played.stage - 1].first_round
                ]
                == seen.name
            )
            for table, seen_table in zip(played.tables, seen.tables, strict=True):
                check_table(seen, seen_table)
                self.check_seats_stay(played, table, seen_table)
        for stage in state.stages:
            table = standings.standings_of(named, stage)
            own = [seen for seen in shown if seen.stage == stage.number]
            check_places(named, stage, table, own)
            check_title(state, table, own if state.settings.league else shown[: own[-1].round])
            if stage.arena:
                check_arena(self.tournament, stage, table, own[0])
            if stage.is_knockout:
                check_bracket(stage, table, own)
                check_nobody_is_through_and_out(own)
                check_third_place(state, stage, table, own)
            elif stage.finished_ms:
                check_tie_breaks_are_named(table)
            if state.settings.teams:
                check_teams(named, stage, table)
            self.check_stage_stays(stage, table, ruled)
        check_ways_back(state)
        assert not public.winners or public.status == "finished"
        assert bool(public.winners) == public.headline.startswith(("Won by", "Finished, with"))
        assert public.status != "cancelled" or not any(
            match.counted for match in state.matches.values() if not match.set_aside
        )
        live = [state.round(match.round) for match in state.matches.values() if match.is_live]
        assert not state.is_over or all(played.arena and played.arena.bell_ms for played in live)

    def check_seats_stay(self, played, table, seen):
        key = (
            played.serial,
            played.arena is not None and table.number,
            table.pairing,
            table.first_match,
            table.ties,
        )
        if table.is_open:
            self.seats.pop(key, None)
            return
        people = [seat.entrant.player.player_id for seat in seen.seats]
        assert self.seats.setdefault(key, people) == people, "A finished table names other people."

    def check_stage_stays(self, stage, table, ruled):
        now = [
            [
                (row.entrant.player.player_id, row.rank, row.points)
                for group in table.groups
                for row in group.rows
            ],
            [winner.player.player_id for winner in table.stage.winners],
        ]
        key = stage.rounds[0].serial
        if ruled or not stage.finished_ms:
            self.stages.pop(key, None)
        if stage.finished_ms:
            assert self.stages.setdefault(key, now) == now, "A finished stage has changed."

    def check_all_renders(self):
        state, named = self.tournament.state, self.tournament.named()
        self.tournament.everything_shown()
        # Only a team's name may change in it, as a director can take one down.
        lines = zip(self.tournament.log(), state.log, strict=True)
        log = [line for line, logged in lines if not logged.team]
        assert log[: len(self.log)] == self.log, "The log's past has changed."
        self.log = log
        for what in ("standings", "pairings"):
            json.loads(exports.export(named, what, "json", 0).content)
            exports.export(named, what, "csv", 0)
        for entrant in state.entrants:
            place = places.place_of(named, entrant)
            if place.match_id:
                assert entrant.player_id in state.matches[place.match_id].players
            if state.running_round and (table := state.running_round.table_of.get(entrant.number)):
                assert place.action != "out" or not table.is_open


def check_table(seen, table):
    assert table.round_name == seen.name
    through, others = ([seat for seat in table.seats if seat.advances == side] for side in (True, False))
    # Whoever won through and has left since is nobody's beaten rival.
    others = [seat for seat in others if "since " not in seat.remark]
    assert not any(seat.won and (seat.forfeited or seat.rank != 1) for seat in table.seats)
    assert all(seat.remark for seat in table.seats if seat.forfeited)
    if table.status == "finished":
        assert table.cause
    if table.status == "bye" or "had already gone on" in table.note:
        return
    assert len(through) <= (1 if table.final else len(table.seats) - 1)
    for seat in through:
        assert table.status == "finished"
        assert not seat.forfeited, "Through by their own forfeit."
        rivals = [
            other for other in others if other.rank and other.outcome not in ("withdrawn", "disqualified")
        ]
        assert all(seat.rank <= other.rank for other in rivals), "Through without winning."
        assert "The tie went to" in table.note or all(seat.rank < other.rank for other in rivals)


def check_places(named, stage, table, own):
    for group in table.groups:
        seats = [
            seat for seen in own for each in seen.tables if each.group == group.group for seat in each.seats
        ]
        placed = [row for row in group.rows if row.placed]
        assert [row.rank for row in group.rows] == sorted(row.rank for row in group.rows)
        assert not any(
            row.placed or row.fate != "disqualified" for row in group.rows if row.entrant.disqualified
        )
        if not stage.is_knockout:
            assert not placed or any(seat.rank or seat.forfeited for seat in seats), (
                "A place before a result."
            )
            assert [row.points for row in placed] == sorted((row.points for row in placed), reverse=True)
            assert all(row.rank == 1 + sum(other.rank < row.rank for other in placed) for row in placed)
            for row in group.rows:
                earned = sum(seat.points for seat in seats if seat.entrant.entrant == row.entrant.entrant)
                assert not row.placed or own[-1].status != "finished" or abs(earned - row.points) < 1e-4
        for row in (group.rows[0], group.rows[named.state.version % len(group.rows)]):
            told = explanations.explanation_of(named, named.state.entrant(row.entrant.entrant), stage.number)
            first = told.standing[0]
            assert told.entrant == row.entrant
            assert row.placed == (
                f"in place {row.rank} of {len(placed)}," in first or f"Place {row.rank}." in first
            )
            if row.placed and not stage.is_knockout:
                check_sums(row, told.standing)


def check_sums(row, sentences):
    """An explanation states the points of the standings, and its rounds add up to them."""
    total = float(re.search(r"with ([\d.]+) point", sentences[0])[1])
    earned = [
        float(found[1])
        for each in sentences
        if (found := re.match(r"(?:Round \d+|Table \d+|\d+ earlier tables?): ([\d.]+) point", each))
    ]
    assert abs(total - row.points) < 0.01, "The explanation gives other points."
    assert abs(sum(earned) - row.points) < 0.01 * (1 + len(earned)), "The explanation doesn't add up."


def check_arena(tournament, stage, standings_shown, seen):
    """The points and streaks are counted again from the tables, and nobody who could be seated waits."""
    state, size = tournament.state, stage.plan.table_size
    points, streaks, runs = Counter(), Counter(), Counter()
    for table in seen.tables:
        if table.status != "finished" or "doesn't count" in table.note:
            assert not any(seat.points for seat in table.seats)
            continue
        places = [2 * (size - 1) * (1 - at / (len(table.seats) - 1)) for at in range(len(table.seats))]
        for seat in (seat for seat in table.seats if seat.entrant.status != "filler"):
            number, level = seat.entrant.entrant, sum(other.rank == seat.rank for other in table.seats)
            earned = sum(places[seat.rank - 1 :][:level]) / level if seat.rank else 0
            assert abs(seat.points - earned * (2 if streaks[number] >= 2 else 1)) < 1e-4
            points[number] += seat.points
            streaks[number] = streaks[number] + 1 if seat.won else 0
            runs[number] += 1
    rows = standings_shown.groups[0].rows
    assert sorted(row.entrant.entrant for row in rows) == sorted(stage.groups[0])
    for row in rows:
        number = row.entrant.entrant
        assert abs(row.points - points[number]) < 1e-3
        assert (row.streak, len(row.run)) == (streaks[number], min(16, runs[number]))
    assert seen.tables_left == sum(
        table.status in ("seating", "playing", "disputed") for table in seen.tables
    )
    if seen.status == "running" and not (stage.arena.bell_ms or state.paused_ms or state.ended_early):
        busy = {
            seat.entrant.entrant
            for table in seen.tables
            if table.status in ("seating", "playing", "disputed")
            for seat in table.seats
        }
        idle = [row.entrant for row in rows if row.entrant.status == "entered" and not row.entrant.paused]
        free = {each.entrant for each in idle} - busy
        assert free == stage.arena.free.keys()
        overdue = [each for each in free if tournament.now - stage.arena.free[each] >= 30_000]
        assert len(overdue) < (1 if stage.plan.bots_after_s else state.game.smallest_table)


def check_title(state, table, rounds_that_count):
    players = {
        seat.entrant.player.player_id
        for seen in rounds_that_count
        for each in seen.tables
        for seat in each.seats
        if seat.rank and (each.matches or each.cause in ("ruled", "agreed"))
    }
    rows = {row.entrant.entrant: row for group in table.groups for row in group.rows}
    for winner in table.stage.winners:
        row = rows[winner.entrant]
        assert winner.player.player_id in players, "A champion who never played."
        assert (row.rank, row.placed, row.entrant.player, winner.disqualified) == (
            1,
            True,
            winner.player,
            False,
        )
    if table.stage.finished_ms and state.status != "cancelled":
        assert table.stage.winners or table.stage.note.startswith("Nobody won")


def check_bracket(stage, table, own):
    rows = {row.entrant.entrant: row for row in table.groups[0].rows}
    lost, last = Counter(), {}
    for seen in own:
        for each in seen.tables:
            for seat in each.seats:
                number = seat.entrant.entrant
                if stage.plan.table_size == 2 and each.status != "bye":
                    assert lost[number] - each.third_place <= stage.format.lives - 1, "A loser plays on."
                if number in last and stage.format.lives == 1 and each.status != "bye":
                    before, there = last[number]
                    assert not there.forfeited or before.note.endswith("that stands."), (
                        "A forfeiter plays on."
                    )
                if each.status in ("seating", "playing", "disputed"):
                    assert not rows[number].placed, "A place for someone who is still playing."
                left = seat.outcome in ("withdrawn", "disqualified")
                lost[number] += each.status == "finished" and not (seat.advances or left)
                last[number] = (each, seat)
    for winner in table.stage.winners:
        each, seat = last[winner.entrant]
        assert not seat.forfeited or each.note.endswith("that stands."), "A champion by their own forfeit."
        assert (
            seat.advances
            or seat.outcome in ("withdrawn", "disqualified")
            or stage.disqualified
            or each.status == "bye"
            # In double elimination, the others may all withdraw while one loss has left them a life.
            or (stage.left and 0 < lost[winner.entrant] < stage.format.lives)
        )


def check_nobody_is_through_and_out(own):
    """Judged at each entrant's last table. At an earlier one, "through" is what happened."""
    last = {seat.entrant.entrant: (each, seat) for seen in own for each in seen.tables for seat in each.seats}
    for table, seat in last.values():
        assert not (seat.advances and seat.entrant.disqualified), "Through while disqualified."
        assert (
            table.final or table.third_place or not (seat.advances and seat.entrant.status == "withdrawn")
        ), "Through, but gone."


def check_third_place(state, stage, table, own):
    rows = {row.entrant.entrant: row for row in table.groups[0].rows}
    matches = [each for seen in own for each in seen.tables if each.third_place]
    assert len(matches) <= stage.plan.third_place
    for match in matches:
        assert match.round == own[-1].round
        assert all(len(each.seats) == 2 and each.final for each in own[-1].tables if each != match)
        if match.status == "finished" and not stage.disqualified:
            for seat in match.seats:
                row = rows[seat.entrant.entrant]
                assert row.placed
                assert row.rank == 3 if seat.advances else row.rank > 3
    level = [row for row in rows.values() if row.placed and row.rank == 3 and row.shares_rank]
    if (
        stage.plan.third_place
        and stage.finished_ms
        and not (state.ended_early or stage.left or stage.disqualified)
    ):
        tables = [each for seen in own for each in seen.tables]
        irregular = any(s.forfeited for t in tables for s in t.seats) or any(
            "Corrected" in t.note for t in tables
        )
        assert not level or irregular, "Third place is shared, and wasn't played for."


def check_teams(named, stage, table):
    """The teams' points and places are counted again from the players' standings."""
    state, best = named.state, named.state.settings.teams.best
    shown = teams.team_standings(named, stage.number).rows
    rows = [row for group in table.groups for row in group.rows]
    barred = set() if state.settings.league else {e.number for e in state.entrants if e.disqualified}
    counted = [row for row in rows if not row.entrant.disqualified and row.entrant.entrant not in barred]
    assert sorted((m.entrant.entrant, team.name) for team in shown for m in team.members) == sorted(
        (row.entrant.entrant, row.entrant.team) for row in rows if row.entrant.team
    )
    assert len({folded(team.name) for team in shown}) == len(shown)
    for team in shown:
        own = [row for row in counted if row.entrant.team == team.name and any(r.placed for r in rows)]
        points = [sum(o.rank > row.rank for o in counted) if stage.is_knockout else row.points for row in own]
        assert abs(team.points - sum(sorted(points, reverse=True)[:best])) < 1e-4
        assert abs(team.points - sum(member.points for member in team.members if member.counts)) < 1e-4
        assert sum(member.counts for member in team.members) == min(best, len(own))
        assert team.rank == bool(own) + sum(0 < other.rank < team.rank for other in shown)
    for ahead, behind in pairwise(team for team in shown if team.rank):
        assert ahead.points >= behind.points
        assert bool(ahead.tiebreak) == (ahead.points == behind.points and ahead.rank < behind.rank)


def check_ways_back(state):
    """Whoever has missed no pairing can be let back in, and nobody is told so in vain."""
    recent = set()
    for logged in reversed(state.log):
        if isinstance(logged.record.event, ev.RoundReleased | ev.TablesReseated | ev.RoundTakenBack):
            break
        recent.update(logged.entrants if isinstance(logged.record.event, ev.Withdrawn) else ())
    for entrant in state.with_status("withdrawn"):
        seated = state.rounds and entrant.number in state.rounds[-1].table_of
        try:
            entry.add(state, [entry.Newcomer(entrant.player_id)])
        except Refusal:
            assert "let you back" not in places.next_action(state, entrant).advice, "Offered, then refused."
            going = not (state.is_over or state.ended_early)
            assert not (going and seated and entrant.number in recent), "No way back, though nothing went on."


def check_tie_breaks_are_named(table):
    """Of two who are level on points, one has something that the other hasn't."""
    winners, notes = {winner.entrant for winner in table.stage.winners}, " ".join(table.notes)
    for group in table.groups:
        rows = [row for row in group.rows if row.placed]
        if any(f"{row.entrant.player.name} is placed above" in notes for row in rows):
            continue
        for ahead, behind in pairwise(rows):
            if ahead.points != behind.points:
                continue
            if ahead.entrant.entrant in winners and behind.rank > 1:
                assert "took first place ahead of" in notes
            if {ahead.entrant.status, behind.entrant.status} == {"entered"} and ahead.fate != behind.fate:
                assert (
                    ahead.fate not in ("advances", "promoted")
                    or "ahead of" in notes
                    or "passed over" in notes
                )
                assert behind.fate != "relegated" or "stayed up ahead of" in notes
