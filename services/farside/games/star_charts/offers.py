"""What a seat may do, from its own view, and whom the match waits for."""

from farside.games.kit import Offer, Prompt, Seat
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
    prompt = f"round {public.round}, seat {public.turn}, {decision} {public.actions}"
    return dict.fromkeys(awaited(public), prompt)


def offer(view: State, seat: Seat) -> Offers:
    if (seat != view.turn and not (view.ballot or view.astray)) or seat not in awaited(view):
        return []
    if view.ballot:
        return [m.Vote(True), m.Vote(False)]
    if view.astray:
        return [m.Push(cell) for cell in pushes(view, view.astray)]
    if view.looking_at is not None:
        return [m.Reveal(), m.Leave()]
    return _turn(view, seat)


def _turn(view: State, seat: Seat) -> Offers:
    empire, chart, moved = view.empires[seat], None, view.moved
    offers: Offers = []
    for scout in empire.scouts:
        if (number := scout.number) not in moved:
            chart = chart or Chart(view, seat)
            if empire.technology and number not in view.looked and (sights := chart.sights(scout)):
                offers.append(Offer(m.Look, scout=number, cell=sights))
            if reach := chart.reach(scout):
                offers.append(Offer(m.Fly, scout=number, cell=reach))
        if (here := view.terrain[scout.cell]) and not scout.cargo:
            for cargo in CARGO_POINTS:
                if cargo in here:
                    offers.append(m.Hook(number, cargo))
    if empire.credits >= SCOUT_COST and len(empire.scouts) < SCOUTS_MAX:
        offers.append(m.BuyScout())
    if empire.credits >= TECHNOLOGY_COST and not empire.technology:
        offers.append(m.BuyTechnology())
    offers.append(m.EndTurn())
    return offers


def default(view: State) -> m.Move:
    if view.ballot:
        return m.Vote(False)
    if view.astray:
        cells = pushes(view, view.astray)
        return m.Push(view.astray.came_from if view.astray.came_from in cells else cells[0])
    return m.EndTurn() if view.looking_at is None else m.Leave()
