"""Events and moves in plain sentences."""

from farside.games.kit import Offer, counted, who
from farside.games.star_charts import events as e
from farside.games.star_charts import markers as k
from farside.games.star_charts import moves as m
from farside.games.star_charts.exploration import BLACK_HOLE_TAKES_FROM
from farside.games.star_charts.markers import CARGO_POINTS, MACHINE_POINTS, TITLES
from farside.games.star_charts.state import SCOUT_COST, TECHNOLOGY_COST, State, map_of

_FATES: dict[e.Fate, str] = {
    "stays": "",
    "removed": "It is removed.",
    "strikes": "",
    "lapses": "It does no harm.",
    "read": "",
    "explodes": "All there is destroyed.",
    "replaces": "It replaces all else.",
    "put_to_vote": "",
}


def _stopped(text: str) -> str:
    return text if text.endswith("!") else f"{text}."


def _dice(rolls: tuple[int, ...]) -> str:
    return " ".join(map(str, rolls))


def _flipped(event: e.Flipped) -> str:
    if event.marker == k.NOTHING:
        return f"{who(event.seat)} finds that the marker at {event.at} has gone."
    title = TITLES[event.marker]
    if event.second:
        news = _stopped(f"The second marker at {event.at} is {title}")
    else:
        news = f"{who(event.seat)} finds {title} at {event.at}."
    return f"{news} {_FATES[event.fate]}".rstrip()


def _fired(event: e.Fired) -> str:
    enemy = "the Machine" if event.enemy is None else who(event.enemy)
    rolls = f"{who(event.seat)} rolls {_dice(event.dice)}, {enemy} {_dice(event.enemy_dice)}"
    return f"Fight at {event.at}, 1 to {event.hit_on} hits: {rolls}."


def sentence(event: e.Event) -> str | None:
    if isinstance(event, e.Dealt | e.Resigned):
        return None
    if isinstance(event, e.Ended):
        return "The charts are closed."
    name = who(event.seat)
    match event:
        case e.TurnStarted(_, number, income):
            earns = f"gains {counted(income, 'credit')}" if income else "sets out"
            return f"Round {number}: {name} {earns}."
        case e.ScoutBought(_, scout):
            return f"{name} buys scout {scout}."
        case e.TechnologyBought():
            return f"{name} buys Exploration Technology."
        case e.Voted(_, keep):
            return f"{name} votes to {'keep' if keep else 'remove'} it."
        case e.PlanetsScored(_, planets):
            return (
                f"{name} finishes with {counted(planets, 'planet')}, for {planets * k.PLANET_POINTS} points."
            )
        case e.Delivered(_, _, cargo):
            return f"{name} brings {TITLES[cargo]} home, for {CARGO_POINTS[cargo]} points."
    return _in_a_hex(event, name, event.at)


def _in_a_hex(event: e.InHex, name: str, at: str) -> str | None:
    match event:
        case e.Flew(scout=scout):
            return f"{name} flies scout {scout} to {at}."
        case e.Looked(scout=scout):
            return f"{name} looks at {at} with scout {scout}."
        case e.Seen(marker=marker):
            return f"{name} sees {TITLES[marker]} at {at}, in private."
        case e.LookEnded(revealed=revealed):
            return (
                f"{name} reveals {at} from a safe distance." if revealed else f"{name} leaves it face down."
            )
        case e.Flipped():
            return _flipped(event)
        case e.Charted(how="second_marker"):
            return f"{at} is charted for {name} alone, and gets a second marker."
        case e.Charted(how="for_all"):
            return f"{at} is charted for all."
        case e.Bounced(scout=scout):
            return f"{name}'s scout {scout} goes back to {at}."
        case e.BlackHoleRolled(roll=roll):
            outcome = "is pulled in" if roll >= BLACK_HOLE_TAKES_FROM else "holds on"
            return f"{name} rolls {roll} at the Black Hole, and {outcome}."
        case e.ScoutLost(scout=scout, dropped=cargo):
            return f"{name} loses scout {scout} at {at}" + (
                f", which drops {TITLES[cargo]}." if cargo else "."
            )
        case e.WentAstray(scout=scout, pusher=pusher):
            return f"{name}'s scout {scout} is lost in space, for {who(pusher)} to push."
        case e.Pushed(pusher=pusher):
            return f"{who(pusher)} pushes it to {at}."
        case e.VoteCalled():
            return "It stays only if everyone votes to keep it."
        case e.VoteClosed(kept=kept):
            return f"The Galactic Capital at {at} {'stays' if kept else 'is removed'}."
        case e.Claimed():
            return f"{name} claims the Planet at {at}."
        case e.PiratesJoined(scout=scout):
            return f"Space Pirates join {name} at {at}, as scout {scout}."
        case e.Hooked(scout=scout, cargo=cargo):
            return f"{name} hooks {TITLES[cargo]} with scout {scout}."
        case e.Fired():
            return _fired(event)
        case e.MachineDestroyed():
            return f"{name} destroys the Doomsday Machine at {at}, for {MACHINE_POINTS} points."
    return None


def label(view: State, move: m.Move) -> str:
    name = map_of(view).name
    match move:
        case m.Fly(scout, cell):
            return f"Fly scout {scout} to {name(cell)}"
        case m.Look(scout, cell):
            return f"Look at {name(cell)} with scout {scout}"
        case m.Hook(scout, cargo):
            return f"Hook {TITLES[cargo]} with scout {scout}"
        case m.Push(cell):
            return f"Push the lost scout to {name(cell)}"
        case m.Vote(keep):
            return f"{'Keep' if keep else 'Remove'} the Galactic Capital"
        case m.BuyScout():
            return f"Buy a scout ({SCOUT_COST} credits)"
        case m.BuyTechnology():
            return f"Buy Exploration Technology ({TECHNOLOGY_COST} credits)"
        case m.Reveal():
            return "Reveal it from a safe distance"
        case m.Leave():
            return "Leave it face down"
        case m.EndTurn():
            return "End turn"


def caption(view: State, offer: Offer[m.Move]) -> str:
    number = offer.fields["scout"]
    (scout,) = (each for each in view.empires[view.turn].scouts if each.number == number)
    return (
        f"{'Fly' if offer.move is m.Fly else 'Look with'} scout {number} from {map_of(view).name(scout.cell)}"
    )
