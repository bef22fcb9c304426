"""Events and moves in words. A catalogue's names are checked to be plain, so they need no quoting."""

from typing import assert_never

from farside.games.celestial_bodies import events as e
from farside.games.celestial_bodies import moves as m
from farside.games.celestial_bodies.catalogue import Special
from farside.games.celestial_bodies.grid import Line, Shift
from farside.games.celestial_bodies.powers import SPOILS, STANDARD_POWERS
from farside.games.celestial_bodies.state import Report, State, shop_of
from farside.games.kit import Offer, cell_name, counted, who

POWERS: dict[str, str] = {
    "half_scan": "a half scan",
    "false_report": "a false report",
    "row_scan": "a row scan",
    "column_scan": "a column scan",
    "kind_reports": "kind reports",
    "double_probe": "the double probe",
    "square_scan": "a square scan",
    "named_hit": "a named hit",
    "second_probe": "a second probe",
    "bounty": "a bounty",
    "salvage": "salvage",
}
SPECIALS: dict[Special, str] = {
    **{power: f"its conqueror wins {POWERS[power]}" for power in SPOILS},
    "false_report": "you gain a false report",
    "afterimage": "can appear one cell away",
    "beacon": "its fall charts all around it",
    "income": "pays a coin every second turn",
}
_REPORTS: dict[Report, str] = {"hit": "hit", "near_miss": "near miss", "miss": "miss"}
_SHIFTS: dict[Shift, str] = {
    "+x": "to the right",
    "-x": "to the left",
    "+y": "a row down",
    "-y": "a row up",
    "+z": "a layer higher",
    "-z": "a layer lower",
}
_CAPTIONS: dict[type[m.Move], str] = {
    m.PickUp: "Pick up a body",
    m.BuyPower: "Buy a power",
    m.FakeNextMiss: "Arm a lie: fake the next miss",
}


def lie_in_words(lie: m.Lie) -> str:
    return "hide the next hit" if isinstance(lie, m.HideNextHit) else f"fake the next miss as {lie.body}"


def _card(name: str) -> str:
    return POWERS[name] if name in STANDARD_POWERS else f"the card {name}"


def _scanned(line: Line) -> str:
    return "square around" if line == "square" else f"{line.replace('_', ' ')} through"


def sentence(event: e.Event) -> str | None:
    match event:
        case e.Probed():
            report = f"hit ({event.body})" if event.body else _REPORTS[event.report]
            return f"{who(event.seat)} probes {who(event.target)} at {event.at}: {report}."
        case e.Attached() | e.Grazed() | e.HandChanged() | e.PowerSpent():
            return None
        case e.ProbesAgain():
            return f"{who(event.seat)} has a second probe."
        case e.Placed():
            price = counted(event.price, "coin")
            return f"In secret, {who(event.seat)} places the {event.body.name} at {event.at} for {price}."
        case e.Fell():
            return f"{who(event.seat)} conquers {who(event.target)}'s {event.body}."
        case e.PowerWon():
            return f"{who(event.seat)} wins {POWERS[event.power]}."
        case e.PowerGained():
            how = f"buys {_card(event.power)} for {counted(event.price, 'coin')}"
            return f"In secret, {who(event.seat)} {how if event.price else f'gains {POWERS[event.power]}'}."
        case e.Scanned():
            return f"{who(event.seat)} scans {who(event.target)}'s {_scanned(event.line)} {event.at}."
        case e.Charted():
            found = f"{counted(len(event.occupied), 'cell')} occupied, {len(event.empty)} empty"
            return f"Charted in {who(event.target)}'s galaxy: {found}."
        case e.Armed():
            how = f"arms a lie: {lie_in_words(event.lie)}" if event.lie else "disarms the lie"
            return f"In secret, {who(event.seat)} {how}."
        case e.Lied():
            return f"That was {who(event.seat)}'s lie, in place of a {_REPORTS[event.instead_of]}."
        case e.Shone() | e.Earned():
            earned = f"In secret, {who(event.seat)} earns {counted(event.coins, 'coin')}."
            return earned if event.coins else None
        case e.Funded():
            return f"{who(event.seat)} has {counted(event.coins, 'coin')} to spend."
        case e.SpendingFinished():
            return f"{who(event.seat)} is done spending."
        case e.ProbingStarted():
            return f"The galaxies are ready, and {who(event.seat)} probes first."
        case e.Eliminated():
            return f"{who(event.seat)} has no bodies left, and is out."
        case e.Withdrew():
            return f"{who(event.seat)}'s galaxy leaves play."
        case _:
            assert_never(event)


def label(view: State, move: m.Move) -> str:
    match move:
        case m.PickUp():
            card = shop_of(view).body(move.body)
            facts = f"{counted(card.price, 'coin')}, {counted(len(card.shape), 'cell')}"
            return f"Pick up {card.name} ({facts}){f': {SPECIALS[card.special]}' if card.special else ''}"
        case m.Place():
            return f"Place it at {cell_name(move.cell, view.width)}{_manner(move.turns, move.shift)}"
        case m.PutBack():
            return "Put it back"
        case m.BuyPower():
            return f"Buy {_card(move.power)} ({counted(shop_of(view).power(move.power).price, 'coin')})"
        case m.SampleGalaxy():
            return "Take a sample galaxy: spend the rest on random bodies"
        case m.FinishSpending():
            return "Finish spending, and keep the rest"
        case m.HideNextHit() | m.FakeNextMiss():
            return f"Arm a lie: {lie_in_words(move)}"
        case m.Disarm():
            return "Disarm the lie"
        case m.Scan():
            return f"Scan {who(move.target)}'s {_scanned(move.line)} {cell_name(move.cell, view.width)}"
        case m.Probe():
            return f"Probe {who(move.target)} at {cell_name(move.cell, view.width)}"
        case _:
            assert_never(move)


def caption(view: State, offer: Offer[m.Move]) -> str | None:
    fields = offer.fields
    if offer.move is m.Place:
        return f"Place it{_manner(fields['turns'], fields['shift'])}"
    if offer.move in (m.Probe, m.Scan):
        return f"{offer.move.__name__} {who(fields['target'])}"
    return _CAPTIONS.get(offer.move)


def _manner(turns: int, shift: Shift) -> str:
    turned = f", after {counted(turns, 'quarter turn')}" if turns else ""
    return turned if shift == "none" else f"{turned}, with its image {_SHIFTS[shift]}"
