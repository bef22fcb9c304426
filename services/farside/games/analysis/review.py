"""Analyses a match, a step at a time.

What is said of a step depends only on the match up to that step. So the work can be cut into pieces anywhere,
and a caster's live graph is the beginning of the final one.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from statistics import fmean
from typing import Any, NamedTuple

from farside.games.analysis import commentary
from farside.games.analysis.hints import hint_for
from farside.games.analysis.judge import Judge, NoAnalysis
from farside.games.analysis.report import DIGITS, Analysis, KeyMoment, PoorMove, SeatAnalysis
from farside.games.analysis.search import Search, World
from farside.games.analysis.second_look import CLEAR, CLEAR_IN_DOUBT, Verdict, verdict_on
from farside.games.kit import Dice, Seat, whole_moves
from farside.games.referee import Match, Rulebook, Setup
from farside.games.referee.entry import AnyEntry

STEPS_MAX = 2_000
FULL_EFFORT_STEPS = 400
"""After this step, the effort falls in proportion to the step's number."""
SEAT_VALUES_PER_STEP = 96
"""Every seat imagines worlds, and each world values every seat, so larger tables get fewer worlds."""
WORLDS_MIN, WORLDS_MAX = 4, 12
SEARCH_SHARE = 0.25
"""Of the game's `expert_steps`, for each move."""
KEY_MOMENTS_MAX = 6
KEY_SWING_MIN = 0.05

_SEED = b"analysis"
"""Not the match's, which would let its secrets into what a seat is taken to know."""


class _Belief(NamedTuple):
    """The worlds that a seat imagines from one view, and each seat's mean chance in them."""

    key: tuple[Any, ...]
    worlds: list[Any]
    chances: list[float]


class Review:
    """Goes on with `analysis`, which covers the entries that `match` has taken in."""

    def __init__(self, match: Match, setup: Setup, analysis: Analysis | None = None) -> None:
        self._match, self._setup, self._game = match, setup, match.game
        self._analysis = analysis or Analysis()
        self._beliefs: dict[Seat, _Belief] = {}
        if self._analysis.steps:
            self._judge = Judge(match, setup)

    def take(self, entry: AnyEntry) -> None:
        """Raises NoAnalysis."""
        match, analysis = self._match, self._analysis
        check_length(analysis.steps + 1)
        label, choices, poor, foresee = "", [0.0] * match.seats, None, None
        if made := _move_in(entry):
            seat, move = made
            view, belief = match.position.views[seat], self._belief(seat)
            label = self._game.label(view, move)
            foresee = partial(self._expected_swings, seat, move, view, belief)
            if seat in match.position.prompts and _has_a_choice(match.offers(seat)):
                verdict = self._verdict(seat, move)
                choices = self._shared_out(verdict.cost, seat, belief.chances)
                analysis.seats[seat].moves_weighed += entry.command == "move"
                if verdict.better is not None and entry.command == "move":
                    words, cost = self._game.label(view, verdict.better), _rounded(verdict.cost)
                    sentence = commentary.of_poor_move(words, cost)
                    poor = PoorMove(analysis.steps + 1, seat, label, words, cost, sentence)

        match.fold([entry])
        analysis.steps += 1
        if analysis.steps == 1:
            self._begin()
        befores = [own.truth[-1] if own.truth else own.start for own in analysis.seats]
        # To resign, or to let the clock play a whole turn, is a choice whatever comes of it.
        all_choice = not made and entry.command in ("resign", "timeout")
        for seat, (own, chance) in enumerate(zip(analysis.seats, self._truth(befores), strict=True)):
            own.truth.append(round(chance, DIGITS))
            own.judged.append(round(chance if entry.result else self._belief(seat).chances[seat], DIGITS))
            swing = own.truth[-1] - befores[seat]
            own.choice.append(_rounded(swing if all_choice else choices[seat]))
            own.luck.append(_rounded(swing - own.choice[-1]))
            if seat == entry.seat:
                own.own_choice = _rounded(own.own_choice + own.choice[-1])
        if poor:
            analysis.poor_moves.append(poor)
        self._note_moment(entry, label, befores, poor, foresee)

    def so_far(self) -> Analysis:
        analysis = self._analysis
        for seat, own in enumerate(analysis.seats):
            own.total_luck, own.total_choice = _rounded(sum(own.luck)), _rounded(sum(own.choice))
            poor = [each for each in analysis.poor_moves if each.seat == seat]
            own.sentence = commentary.of_seat(seat, own, poor)
        return analysis

    def _begin(self) -> None:
        self._judge = judge = Judge(self._match, self._setup)
        starts, seats = judge.even(), range(self._match.seats)
        if judge.is_team:
            starts = [fmean(self._belief(seat).chances[seat] for seat in seats)] * len(seats)
        self._analysis.doubt = judge.doubt
        self._analysis.seats = [SeatAnalysis(round(start, DIGITS)) for start in starts]

    def _truth(self, befores: Sequence[float]) -> Sequence[float]:
        if (result := self._match.result) is None:
            return self._judge.chances(self._match.truth)
        # Nobody won a match that was called off by playing it, so its chances stay as they stood.
        return befores if result.ending == "called_off" else self._judge.outcome(result)

    def _effort(self) -> float:
        return min(1.0, FULL_EFFORT_STEPS / max(1, self._analysis.steps))

    def _belief(self, seat: Seat) -> _Belief:
        match = self._match
        view = match.position.views[seat]
        count = max(WORLDS_MIN, int(self._effort() * min(WORLDS_MAX, SEAT_VALUES_PER_STEP / match.seats**2)))
        key = (view, count, match.position.resigned)
        if seat not in self._beliefs or self._beliefs[seat].key != key:
            # The same dice at every step, so that a line moves only when its seat has news.
            worlds = [self._game.imagine(view, seat, Dice(_SEED, f"{seat}/{each}")) for each in range(count)]
            self._beliefs[seat] = _Belief(key, worlds, self._mean_chances(worlds))
        return self._beliefs[seat]

    def _mean_chances(self, worlds: Iterable[Any]) -> list[float]:
        return list(map(fmean, zip(*map(self._judge.chances, worlds), strict=True)))

    def _expected_swings(self, seat: Seat, move: Any, view: Any, belief: _Belief) -> list[float]:
        """What the mover could expect the move to do to each seat's chance."""

        def afterwards() -> Iterator[Any]:
            for number, truth in enumerate(belief.worlds):
                world = World(self._game, truth, view, seat, b"%d/%d" % (self._analysis.steps, number))
                world.tell(self._game.decide(world, seat, move))
                yield world.truth

        afters = self._mean_chances(afterwards())
        return [after - before for after, before in zip(afters, belief.chances, strict=True)]

    def _verdict(self, seat: Seat, move: Any) -> Verdict:
        game, match, step = self._game, self._match, self._analysis.steps + 1
        search = Search(game, self._judge, match.position.views[seat], seat, Dice(_SEED, f"search/{step}"))
        steps = int(self._effort() * SEARCH_SHARE * game.expert_steps)
        errors = CLEAR_IN_DOUBT if self._judge.doubt else CLEAR
        return verdict_on(move, hint_for(match, seat), search, match.offers(seat), steps, errors)

    def _shared_out(self, cost: float, mover: Seat, chances: Sequence[float]) -> list[float]:
        """The mover's side loses `cost`, and the other sides gain it in proportion to their chances."""
        sides = [0] * len(chances) if self._judge.is_team else self._judge.sides
        rivals = {side: chance for side, chance in zip(sides, chances, strict=True) if side != sides[mover]}
        total = sum(rivals.values()) or 1.0
        return [cost * rivals[side] / total if side in rivals else -cost for side in sides]

    def _note_moment(
        self,
        entry: AnyEntry,
        label: str,
        befores: Sequence[float],
        poor: PoorMove | None,
        foresee: Callable[[], Sequence[float]] | None,
    ) -> None:
        analysis = self._analysis
        swings = [_rounded(own.luck[-1] + own.choice[-1]) for own in analysis.seats]
        seat = max(range(len(swings)), key=lambda each: abs(swings[each]))
        # It is told of whoever moved, unless another's chance moved a good deal more.
        if entry.seat is not None and (poor or abs(swings[entry.seat]) >= abs(swings[seat]) * 2 / 3):
            seat = entry.seat
        if max(abs(swings[seat]), poor.cost if poor else 0) < KEY_SWING_MIN:
            return
        own = analysis.seats[seat]
        luck, choice = own.luck[-1], own.choice[-1]
        foreseen = foresee()[seat] if foresee else 0.0
        whose = None if self._judge.is_team else seat
        swing = commentary.of_swing(whose, befores[seat], own.truth[-1], luck, choice, foreseen)
        sentence = f"{commentary.what_happened(entry, label)} {swing}"
        moments = [
            *analysis.key_moments,
            KeyMoment(analysis.steps, seat, swings[seat], luck, choice, sentence),
        ]
        costs = {each.step: each.cost for each in analysis.poor_moves}
        moments.sort(key=lambda each: (-max(abs(each.swing), costs.get(each.step, 0)), each.step))
        analysis.key_moments = sorted(moments[:KEY_MOMENTS_MAX], key=lambda each: each.step)


def analysis_of(rules: Rulebook, setup: Setup, entries: Iterable[AnyEntry]) -> Analysis:
    """Raises NoAnalysis."""
    review = Review(Match.blank(rules, setup), setup)
    for entry in entries:
        review.take(entry)
    return review.so_far()


def check_length(steps: int) -> None:
    if steps > STEPS_MAX:
        raise NoAnalysis(f"A match of more than {STEPS_MAX:,} steps is too long to analyse.")


def _move_in(entry: AnyEntry) -> tuple[Seat, Any] | None:
    if entry.command == "move" and entry.seat is not None:
        return entry.seat, entry.move
    if entry.command == "timeout" and len(entry.defaults) == 1 and not entry.resigned:
        return entry.defaults[0]
    return None


def _has_a_choice(offers: Sequence[Any]) -> bool:
    return len(offers) > 1 or len(list(islice(whole_moves(offers), 2))) > 1


def _rounded(change: float) -> float:
    # Adding nothing turns -0.0 into 0.0.
    return round(change, DIGITS) + 0.0
