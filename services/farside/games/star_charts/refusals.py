"""Why a move isn't offered, from the mover's own view."""

from farside.games.kit import Seat
from farside.games.star_charts import moves as m
from farside.games.star_charts.hexes import Cell
from farside.games.star_charts.markers import SUPERNOVA
from farside.games.star_charts.movement import Chart
from farside.games.star_charts.state import SCOUT_COST, SCOUTS_MAX, TECHNOLOGY_COST, Scout, State, map_of


def why_not(view: State, seat: Seat, move: m.Move) -> str | None:
    if view.ballot:
        return "Vote on the Galactic Capital first."
    if view.astray and not isinstance(move, m.Push):
        return "Push the lost scout first."
    if view.looking_at is not None:
        return "First reveal the marker that you looked at, or leave it."
    if isinstance(move, m.Fly | m.Look | m.Push) and move.cell not in map_of(view).around:
        return "That hex isn't on the map."
    empire = view.empires[seat]
    match move:
        case m.Push(cell) if view.astray:
            return _no_push(Chart(view, view.turn), cell)
        case m.BuyScout() if len(empire.scouts) >= SCOUTS_MAX:
            return f"You can't buy a scout while you have {SCOUTS_MAX} or more."
        case m.BuyScout():
            return f"A scout costs {SCOUT_COST} credits, and you have {empire.credits}."
        case m.BuyTechnology() if empire.technology:
            return "You already have Exploration Technology."
        case m.BuyTechnology():
            return f"Exploration Technology costs {TECHNOLOGY_COST} credits, and you have {empire.credits}."
        case m.Fly() | m.Look() | m.Hook():
            scout = next((each for each in empire.scouts if each.number == move.scout), None)
            return _no_order(view, seat, scout, move) if scout else "You have no scout of that number."
        case m.Push():
            return "No scout is lost in space."
        case m.Vote():
            return "No vote has been called."
    return "You aren't looking at a marker."


def _no_order(view: State, seat: Seat, scout: Scout, move: m.Fly | m.Look | m.Hook) -> str:
    if isinstance(move, m.Hook):
        return "A scout tows only one piece." if scout.cargo else "No such cargo lies in that scout's hex."
    if scout.number in view.moved:
        return f"Scout {scout.number} has finished its move for this turn."
    chart = Chart(view, seat)
    if isinstance(move, m.Fly):
        return _no_flight(chart, scout, move.cell)
    if not view.empires[seat].technology:
        return "Looking takes Exploration Technology."
    if scout.number in view.looked:
        return f"Scout {scout.number} has had its look for this turn."
    name = chart.space.name(move.cell)
    return (
        f"You have already charted {name}." if chart.has(move.cell) else f"{name} isn't next to that scout."
    )


def _no_flight(chart: Chart, scout: Scout, cell: Cell) -> str:
    name = chart.space.name(cell)
    if cell == scout.cell:
        return f"Scout {scout.number} is already at {name}."
    if chart.is_closed(cell):
        return _barred(chart, cell) or f"An opponent is at {name}, and you haven't charted it."
    if chart.is_first_step_only(cell):
        what = "Asteroids and Nebulae are" if chart.has(cell) else "An uncharted hex is"
        return f"{what} entered only as the first step of a move, and {name} isn't next to that scout."
    if scout.cargo:
        return "A scout that tows moves one hex a turn."
    return f"{name} is too far, or the scout would have to stop on the way."


def _no_push(chart: Chart, cell: Cell) -> str:
    if chart.has_opponent(cell):
        return "A lost scout can't be pushed in among its opponents."
    return _barred(chart, cell) or "Push the lost scout into a hex next to it."


def _barred(chart: Chart, cell: Cell) -> str | None:
    if SUPERNOVA in chart.terrain[cell]:
        return "Nobody may enter a Supernova."
    return "A home world is closed to opponents." if chart.is_their_world(cell) else None
