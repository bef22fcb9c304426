"""Measures what each command reveals of each secret, and holds that to what the game declares.

It never calls `knows`. A twin here is the same position with a secret changed, played for one command.
"""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from random import Random

from farside.games.kit import EVERYTHING, PUBLIC, Viewer, replace
from farside.games.lab.check import paths
from farside.games.lab.check.aimed_twins import Excess, Probe
from farside.games.lab.check.disclosures import Disclosure, Disclosures, bits, merged
from farside.games.lab.check.pieces import Change, Values, deals, pieces_of_truth, secrecy_of
from farside.games.lab.check.playthroughs import PlaythroughPlan
from farside.games.lab.check.report import Broken, Failure, Report, raised, shrunk, timed, viewer_name
from farside.games.lab.check.spots import Past, Shape, Spot, Spots
from farside.games.lab.check.trial import Trial, changed, kind_of_command, try_command
from farside.games.lab.difference import byte_difference
from farside.games.lab.world import TimedMove, World, step_of
from farside.games.referee import Rulebook, Setup
from farside.games.referee.entry import AnyEntry
from farside.games.referee.rulebook import to_json

TRIALS_PER_MATCH = 900
POSITIONS_NOTED = 16
OTHER_DEALS = 3
VALUES_AT_FIRST, VALUES_LATER = 20, 5
CHANGES_SHOWN_MAX = 6


class Measure:
    def __init__(self, rules: Rulebook, seed: str, *, shorten: bool) -> None:
        self.rules, self.shorten = rules, shorten
        self.secrecy, self.chance = secrecy_of(rules.game), Random(seed)
        self._values: dict[bytes, Values] = {}
        self._probed: Counter[Shape] = Counter()
        self._rows: dict[tuple[str, str, str], Disclosure] = {}
        self._kinds: set[str] = set()
        self._open_dice: set[str] = set()
        self._undeclared: set[str] = set()
        self._rolled: set[str] = set()

    def run(self, plan: PlaythroughPlan, entries: Sequence[AnyEntry], report: Report, share: float) -> None:
        try:
            self._match(plan.setup, entries, report, share * TRIALS_PER_MATCH)
        except Exception as error:
            problem = str(error) if isinstance(error, Broken) else f"Measuring it raised {raised(error)}."
            if self.secrecy:
                report.add(Failure("secrets", problem, plan.setup))
            elif (note := f"Not all that the moves reveal was measured. {problem}") not in report.notes:
                report.notes.append(note)

    def table(self) -> Disclosures:
        silent = sorted(self._kinds - {move for move, _, _ in self._rows})
        rows, dice, undeclared = merged(self._rows.values()), self._open_dice, self._undeclared
        named = {name for secret in (self.secrecy.secrets if self.secrecy else ()) for name in secret.dice}
        unrolled = sorted(n for n in named if not any(f"{p}/".startswith(f"{n}/") for p in self._rolled))
        return Disclosures(bool(self.secrecy), rows, silent, sorted(dice), sorted(undeclared), unrolled)

    def _match(self, setup: Setup, entries: Sequence[AnyEntry], report: Report, trials_max: float) -> None:
        self._rolled.update(purpose for entry in entries for purpose in entry.draws or ())
        spots = Spots(World.of(self.rules, setup), entries, self.chance, self._probed)
        values, spent = self._values_for(setup, spots.positions[1:]), 0
        while spent < trials_max and (spot := spots.take()):
            spent += 1
            if not (base := self._base(spot)) or not base.entry:
                continue
            probe = Probe(base, values)
            probe.search()
            probe.study(VALUES_LATER if spots.count(spot.world, base.entry) else VALUES_AT_FIRST)
            self._tally(probe, base.entry)
            spent += probe.spent
            report.counts["secrets"] += probe.spent
            if excess := next(iter(probe.excesses.values()), None):
                steps = [step_of(entry) for entry in entries[1 : spot.played]]
                return report.add(self._failure(setup, [*steps, *spot.since], excess, base.entry))
            for twins in probe.twins.values():
                for twin in twins:
                    spots.add_twin(spot, twin)
        return None

    def _base(self, spot: Spot) -> Trial | None:
        if spot.since:
            with suppress(Exception):
                return try_command(spot.world, spot.step)
            return None
        base = try_command(spot.world, spot.step)
        # A fact that equals nothing would excuse every difference.
        for words, fact in [each for facts in base.declared.values() for each in facts] if base else ():
            if type(fact).__eq__ is object.__eq__ and hasattr(fact, "__next__"):
                raise Broken(f"The fact {words!r} is an iterator, which `==` can't compare. Make it a list.")
        return base

    def _values_for(self, setup: Setup, positions: Sequence[World]) -> Values:
        values = self._values.setdefault(to_json([setup.seats, setup.options]), Values(self.chance))
        worlds = self.chance.sample(positions, min(len(positions), POSITIONS_NOTED))
        for _ in range(OTHER_DEALS):
            worlds.append(World.of(self.rules, replace(setup, seed=self.chance.randbytes(32).hex())))
            worlds[-1].start()
        for world in worlds:
            values.note(pieces_of_truth(world))
        return values

    # The table.

    def _tally(self, probe: Probe, entry: AnyEntry) -> None:
        kind, base = kind_of_command(entry), probe.base
        self._kinds.add(kind)
        secrets = self.secrecy.secrets if self.secrecy else ()
        hidden = {piece.secret for piece in probe.pieces if piece.source == "truth"}
        self._undeclared |= hidden - {secret.name for secret in secrets}
        for purpose in entry.draws or ():
            if not any(deals(secret, purpose) for secret in secrets):
                self._open_dice.add(purpose.partition("/")[0])
        for secret, all_twins in probe.twins.items():
            for viewer, got in base.got.items():
                twins = [twin for twin in all_twins if viewer in twin.got]
                alone = {t.changes[0][0].path for t in twins if len(t.changes) == 1 and t.got[viewer] != got}
                facts = [base.declared[viewer], *(twin.declared[viewer] for twin in twins)]
                differing = [
                    f for each in facts[1:] for f in each + facts[0] if (f in each) != (f in facts[0])
                ]
                row = Disclosure(
                    kind,
                    secret,
                    _role(viewer, entry),
                    len(alone),
                    bits(len({got, *(twin.got[viewer] for twin in twins)})),
                    tuple(dict.fromkeys(words for words, _ in differing)),
                    bits(sum(facts.index(each) == at for at, each in enumerate(facts))),
                )
                if row.bits or row.declared:
                    self._rows.setdefault((kind, secret, row.viewer), row).include(row)
        for excess in probe.excesses.values():
            for secret in _secrets_of(excess):
                key = kind, secret, _role(excess.viewer, entry)
                self._rows.setdefault(key, Disclosure(*key, bits=1)).exceeds = True

    # Telling of a leak.

    def _failure(self, setup: Setup, past: list[Past], excess: Excess, entry: AnyEntry) -> Failure:
        step, viewer = excess.step, excess.viewer

        def still_exceeds(fewer: list[Past]) -> bool:
            nonlocal excess, past
            with suppress(Exception):
                world, taken = self._replayed(setup, fewer)
                due = world.due()
                if step.seat is not None and due is not None and due <= step.at:
                    return False
                if found := excess.again(world, excess.one.changes, excess.other.changes):
                    excess, past = found, taken
                    return True
            return False

        if self.shorten:
            shrunk(past, still_exceeds)
        found = byte_difference(excess.one.got[viewer], excess.other.got[viewer])
        assert found
        declared = ", ".join(f"{words} = {fact!r:.80}" for words, fact in excess.one.declared[viewer])
        secrets = " and ".join(_secrets_of(excess))
        problem = (
            f"`{kind_of_command(entry)}` tells {viewer_name(viewer)} more of {secrets} "
            f"than the game declares. {found.in_words()}, though "
            f"{f'both declare {declared}' if declared else 'neither declares anything'}. "
            f"If the rule book allows this, add it to `reveals`.{self._own_item_advice(excess)}"
        )
        lines = [timed(each) if isinstance(each, TimedMove) else f"suppose {_said(each)}" for each in past]
        lines += [f"in one world, {_said(excess.one.changes)}"] * bool(excess.one.changes)
        lines += [f"in the twin, {_said(excess.other.changes)}"] * bool(excess.other.changes)
        lines += [timed(step)] * (entry.command != "start")
        return Failure("secrets", problem, setup, lines, viewer, found.field)

    def _own_item_advice(self, excess: Excess) -> str:
        """A hand that is declared as `hands[*]` seems to leak to its own seat."""
        seat, views, names = excess.viewer, excess.one.after.position.views, _secrets_of(excess)
        secrets = self.secrecy.secrets if self.secrecy and seat != PUBLIC else ()
        parts = [part for each in secrets if each.name in names and not each.known_to for part in each.parts]
        for part in parts:
            path = tuple(seat if step == paths.EVERY else step for step in paths.parsed(part))
            own, true, shown = (paths.value_at(views[each], path) for each in (seat, EVERYTHING, PUBLIC))
            if part.count(paths.EVERY) == 1 and own == true != shown:
                return f" If each seat knows its own item, write `{part.replace(paths.EVERY, paths.SEAT)}`."
        return ""

    def _replayed(self, setup: Setup, past: Sequence[Past]) -> tuple[World, list[Past]]:
        """The world, and those of the steps that it allowed."""
        world, taken = World.of(self.rules, setup), []
        world.start()
        for each in past:
            if not isinstance(each, TimedMove):
                world = changed(world, each)
            elif not [*world.expire(each.at), *world.take(each)]:
                continue
            taken.append(each)
        return world, taken


def _role(viewer: Viewer, entry: AnyEntry) -> str:
    if viewer == PUBLIC:
        return "spectators"
    return "seats" if entry.seat is None else "the mover" if viewer == entry.seat else "other seats"


def _secrets_of(excess: Excess) -> list[str]:
    return sorted({piece.secret for piece, _ in (*excess.one.changes, *excess.other.changes)})


def _said(changes: Sequence[Change]) -> str:
    said = []
    for piece, value in changes[:CHANGES_SHOWN_MAX]:
        if piece.source == "dice":
            said.append(f"draw {piece.path[1]} of {piece.path[0]!r} falls otherwise")
        elif piece.source == "move":
            said.append("no move is made" if value is None else f"the move is {to_json(value).decode()}")
        else:
            new, old = (to_json(each).decode() for each in (value, piece.value))
            said.append(f"{paths.written(piece.path)} is {new:.400} in place of {old:.400}")
    more = len(changes) - len(said)
    return "; ".join(said) + (f"; and {more} more changes" if more else "")
