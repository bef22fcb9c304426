"""The deal, the turns, and what comes of each move."""

from farside.games.kit import Seat, Table, next_seat, public, sealed
from farside.games.star_charts import events as e
from farside.games.star_charts import moves as m
from farside.games.star_charts.events import Events
from farside.games.star_charts.exploration import end_move, enter, flip, lose, place, show
from farside.games.star_charts.fights import fights
from farside.games.star_charts.hexes import Cell
from farside.games.star_charts.markers import GALACTIC_CAPITAL, HOME_MARKERS, NOTHING, pool
from farside.games.star_charts.state import State, free_number, map_of, scout_of


def set_up(table: Table[State]) -> Events:
    options, space = table.truth.options, map_of(table.truth)
    deep = space.deep_space
    layers = 2 if options.charts == "second-marker" else 1
    pile = table.dice("markers").shuffled(pool(layers * len(deep), options.replicators))
    first = dict(zip(deep, pile, strict=False))
    second = dict(zip(deep, pile[len(deep) : layers * len(deep)], strict=False))
    for seat, hexes in enumerate(space.home_hexes):
        first.update(zip(hexes, table.dice(f"home/{seat}").shuffled(HOME_MARKERS), strict=True))
    laid = ("".join(layer.get(cell, NOTHING) for cell in range(space.size)) for layer in (first, second))
    yield sealed(e.Dealt(*laid))
    yield public(e.TurnStarted(0, 1, income=0))


def decide(version: int, table: Table[State], seat: Seat, move: m.Move) -> Events:
    truth = table.truth
    match move:
        case m.Fly(number, cell):
            yield public(e.Flew(*place(truth, seat, cell), number))
            yield from enter(table, seat, number, scout_of(truth, seat, number).cell)
        case m.EndTurn():
            yield from end_turn(version, table, seat)
        case m.BuyScout():
            yield public(e.ScoutBought(seat, free_number(truth, seat)))
        case m.BuyTechnology():
            yield public(e.TechnologyBought(seat))
        case m.Hook(number, cargo):
            scout = scout_of(truth, seat, number)
            yield public(e.Hooked(*place(truth, seat, scout.cell), number, cargo))
            yield from end_move(table, seat, scout)
        case m.Look(number, cell):
            yield public(e.Looked(*place(truth, seat, cell), number))
            yield show(truth, seat, cell)
        case m.Reveal() | m.Leave():
            assert truth.looking_at is not None
            yield public(e.LookEnded(*place(truth, seat, truth.looking_at), isinstance(move, m.Reveal)))
            if isinstance(move, m.Reveal):
                yield from flip(table, seat, truth.looking_at, from_afar=True)
        case m.Push(cell):
            yield from push(table, cell)
        case m.Vote(keep):
            yield public(e.Voted(seat, keep))
            ballot = table.truth.ballot
            # Even after a no, everyone is heard: two votes sent at once must both succeed.
            if ballot and not ballot.waiting:
                yield public(e.VoteClosed(*place(truth, truth.turn, ballot.cell), kept=not ballot.against))


def push(table: Table[State], cell: Cell) -> Events:
    truth = table.truth
    astray, owner = truth.astray, truth.turn
    assert astray
    yield public(e.Pushed(*place(truth, owner, cell), astray.scout, astray.pusher))
    yield from enter(table, owner, astray.scout, came_from=astray.cell)


def income(truth: State, seat: Seat) -> int:
    empire = truth.empires[seat]
    capitals = {scout.cell for scout in empire.scouts if GALACTIC_CAPITAL in truth.terrain[scout.cell]}
    return 1 + len(empire.planets) + len(capitals)


def end_turn(version: int, table: Table[State], seat: Seat) -> Events:
    truth = table.truth
    for scout in truth.empires[seat].scouts:
        # Staying put is a move of no hexes.
        if scout.number not in truth.moved and truth.terrain[scout.cell]:
            yield from end_move(table, seat, scout)
    yield from fights(table)
    if version >= 2 and truth.round == truth.options.rounds:
        # Scored when the match ends, planets would go to whoever moves last: nobody could take them back.
        yield public(e.PlanetsScored(seat, len(table.truth.empires[seat].planets)))
    yield public(next_turn(table.truth, seat) or e.Ended())


def next_turn(truth: State, seat: Seat) -> e.TurnStarted | None:
    """The one that follows the seat's. None if the match ends instead."""
    following = next_seat(seat, len(truth.empires), truth.resigned)
    coming_round = truth.round + (following <= seat)
    if coming_round > truth.options.rounds:
        return None
    return e.TurnStarted(following, coming_round, income(truth, following) if coming_round > 1 else 0)


def resign(table: Table[State], seat: Seat) -> Events:
    """The seat's scouts leave the map. Its planets stay its own until they are taken."""
    truth = table.truth
    yield public(e.Resigned(seat))
    for scout in truth.empires[seat].scouts:
        yield lose(truth, seat, scout)
