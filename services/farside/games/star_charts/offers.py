"""What a seat may do, from its own view, and whom the match waits for."""

from farside.games.kit import Cells, Offer, Prompt, Seat
from farside.games.star_charts import moves as m
from farside.games.star_charts.markers import CARGO_POINTS
from farside.games.star_charts.movement import Chart, pushes
from farside.games.star_charts.state import SCOUT_COST, SCOUTS_MAX, TECHNOLOGY_COST, State

Offers = list[m.Move | Offer[m.Move]]


def awaited(view: State) -> tuple[Seat, ...]:
    if view.over:
        return ()
    if view.ballot:
        return view.ballot.waiting
    return (view.astray.pusher if view.astray else view.turn,)


def waiting_for(public: State) -> dict[Seat, Prompt]:
    decision = "vote" if public.ballot else "action"
    return dict.fromkeys(
        awaited(public), f"round {public.round}, seat {public.turn}, {decision} {public.actions}"
    )


def offer(view: State, seat: Seat) -> Offers:
    if seat not in awaited(view):
        return []
    if view.ballot:
        return [m.Vote(True), m.Vote(False)]
    if view.astray:
        return [m.Push(cell) for cell in pushes(view, view.astray)]
    if view.looking_at is not None:
        return [m.Reveal(), m.Leave()]
    return _turn(view, seat)


def _turn(view: State, seat: Seat) -> Offers:
    empire, chart = view.empires[seat], Chart(view, seat)
    space = chart.space
    offers: Offers = []
    reaches: dict[tuple[int, bool], Cells | None] = {}
    for scout in empire.scouts:
        if scout.number not in view.moved:
            may_look = empire.technology and scout.number not in view.looked
            if may_look and (cells := chart.face_down_beside(scout.cell)):
                offers.append(Offer(m.Look, scout=scout.number, cell=Cells(space.mask(cells), space.width)))
            if (alike := (scout.cell, bool(scout.cargo))) not in reaches:
                cells = chart.reach(scout)
                reaches[alike] = Cells(space.mask(cells), space.width) if cells else None
            if reach := reaches[alike]:
                offers.append(Offer(m.Fly, scout=scout.number, cell=reach))
        if not scout.cargo and (here := view.terrain[scout.cell]):
            offers += [m.Hook(scout.number, cargo) for cargo in CARGO_POINTS if cargo in here]
    if empire.credits >= SCOUT_COST and len(empire.scouts) < SCOUTS_MAX:
        offers.append(m.BuyScout())
    if empire.credits >= TECHNOLOGY_COST and not empire.technology:
        offers.append(m.BuyTechnology())
    return [*offers, m.EndTurn()]


def default(view: State) -> m.Move:
    if view.ballot:
        return m.Vote(False)
    if view.astray:
        cells = pushes(view, view.astray)
        return m.Push(view.astray.came_from if view.astray.came_from in cells else cells[0])
    return m.EndTurn() if view.looking_at is None else m.Leave()
