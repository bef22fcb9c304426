"""Holds a game's `imagine` to what the seat knows, and to what the expert will do with the result."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from farside.games.analysis.features import shape_of
from farside.games.analysis.model import BadModel, model_path
from farside.games.analysis.search import Search
from farside.games.analysis.value import Estimator, Standings
from farside.games.kit import Dice, Seat, is_offered
from farside.games.lab.check.report import Broken, Failure, Report, raised, timed
from farside.games.lab.difference import byte_difference
from farside.games.lab.world import step_of, with_own_game
from farside.games.referee import Match, Rulebook, Setup
from farside.games.referee.entry import AnyEntry
from farside.games.referee.rulebook import to_json

SPOTS_PER_MATCH = 6
DRAWS = 4
STALE_SPOTS_MAX = 3


def check_imagining(rules: Rulebook, setup: Setup, entries: Sequence[AnyEntry], report: Report) -> None:
    match, dice = Match.blank(with_own_game(rules), setup), Dice(bytes.fromhex(setup.seed), "imagine")
    spots = {1, *(1 + dice.below(len(entries)) for _ in range(SPOTS_PER_MATCH))}
    folded, stale, has_varied = 0, 0, False
    shapes: set[tuple[str, ...]] = set()
    try:
        for spot in sorted(spots):
            match.fold(entries[folded:spot])
            folded = spot
            staying = [seat for seat in range(match.seats) if seat not in match.position.resigned]
            if match.result or not staying:
                break
            for seat in {dice.pick(staying), *list(match.position.prompts)[:1]}:
                worlds = [_imagined(match, seat, dice) for _ in range(DRAWS)]
                report.counts["imagine"] += DRAWS
                is_same = worlds.count(worlds[0]) == DRAWS
                has_varied, stale = has_varied or not is_same, stale + (is_same and worlds[0] != match.truth)
                shapes.add(tuple(shape_of(match.game, worlds[0])))
                if seat in match.position.prompts:
                    _plays_on(match, seat, dice)
        if stale > STALE_SPOTS_MAX and not has_varied:
            raise Broken("`imagine` gives the same world every time, and it isn't the true one.")
        if len(shapes) > 1:
            raise Broken("`features` must give the same names, in the same order, at every position.")
        _note_a_bad_model(match, report)
    except Exception as error:
        crash = Broken(f"While a world was imagined or played on, the game raised {raised(error)}.")
        broken = error if isinstance(error, Broken) else crash
        steps = [timed(step_of(entry)) for entry in entries[1:folded]]
        report.add(Failure("imagine", str(broken), setup, steps, broken.viewer, broken.where))


def _note_a_bad_model(match: Match, report: Report) -> None:
    """It fails nothing, since a game needs no model, and outgrows its own all the while it is written."""
    with suppress(OSError, TypeError):  # A class that was typed at a prompt has no file.
        try:
            if model_path(match.game).exists():
                Estimator(match.game, match.truth)
        except BadModel as fault:
            if (note := f"Warning: {fault}") not in report.notes:
                report.notes.append(note)


def _imagined(match: Match, seat: Seat, dice: Dice) -> Any:
    game = match.game
    world = game.imagine(match.position.views[seat], seat, dice)
    known, imagined = game.knows(match.truth, seat), game.knows(world, seat)
    if known != imagined:
        found = byte_difference(to_json(known), to_json(imagined))
        detail = f": it knows {found.one}, but {found.other} is imagined" if found else ""
        raise Broken(
            f"An imagined world goes against what the seat knows{detail}.", seat, found and found.field
        )
    if game.waiting_for(world) != match.position.prompts:
        raise Broken("`waiting_for` must give the same for an imagined truth as for the public view.", seat)
    if (game.standing(world).won is not None) != match.position.cooperative:
        raise Broken("`standing` must say whether a team has `won` at every moment, and only a team.", seat)
    return world


def _plays_on(match: Match, seat: Seat, dice: Dice) -> None:
    offers = match.offers(seat)
    search = Search(match.game, Standings(match.game), match.position.views[seat], seat, dice)
    moves = search.candidates(offers)
    for move in moves:
        if not is_offered(move, offers):
            raise Broken(f"The candidate {move!r} isn't on offer.", seat)
    search.weigh([dice.pick(moves)])
