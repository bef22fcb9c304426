"""Written pairs for the leak check: secrets that random twins seldom single out. Red probes first."""

from collections.abc import Callable

from farside.games.celestial_bodies import moves as m
from farside.games.celestial_bodies.grid import Cell, Shift
from farside.games.celestial_bodies.state import BLANK, secrets_of
from farside.games.kit import PUBLIC, Seat, Stage, Twins

RED, BLUE = 0, 1
MIDDLE, ELSEWHERE, CORNER = 44, 77, 0


def _buy(stage: Stage, seat: Seat, body: str, cell: Cell, shift: Shift = "none") -> None:
    stage.play(seat, m.PickUp(body), m.Place(0, cell, shift))


def _begin(stage: Stage) -> None:
    for seat in (RED, BLUE):
        _buy(stage, seat, "rocket", 98)
        stage.play(seat, m.FinishSpending())


def _red_probes(stage: Stage, *cells: Cell) -> None:
    """Blue answers each time, at Red's first unprobed cell."""
    for cell in cells:
        stage.play(RED, m.Probe(BLUE, cell))
        if stage.truth.turn == BLUE:
            stage.play(BLUE, m.Probe(RED, stage.truth.probes[RED].index(BLANK)))


def _buy_out_of_turn(stage: Stage, twin: bool) -> None:
    _begin(stage)
    if twin:
        _buy(stage, BLUE, "satellite", MIDDLE)
    _red_probes(stage, CORNER)


def _buy_on_the_clock(stage: Stage, twin: bool) -> None:
    stage.play(RED, m.BuyPower("row_scan"))
    _begin(stage)
    stage.wait(2_000)
    if twin:
        stage.play(RED, m.BuyPower("half_scan"), m.PickUp("moon"))
    stage.wait(2_000)
    stage.play(RED, m.Scan(BLUE, "row", CORNER))


def _shop_slowly(stage: Stage, twin: bool) -> None:
    stage.wait(2_000)
    if twin:
        stage.play(RED, m.SampleGalaxy())
    else:
        _buy(stage, RED, "rocket", MIDDLE)
    stage.wait(2_000)
    stage.play(RED, m.FinishSpending())


def _scan_with_one_to_spare(stage: Stage, twin: bool) -> None:
    _buy(stage, BLUE, "satellite", MIDDLE)
    _begin(stage)
    _red_probes(stage, MIDDLE, MIDDLE + 1)
    if twin:
        stage.play(RED, m.BuyPower("row_scan"))
    stage.play(RED, m.Scan(BLUE, "row", CORNER))


def _win_what_was_bought(stage: Stage, twin: bool) -> None:
    _buy(stage, BLUE, "planet", MIDDLE)
    _begin(stage)
    *others, last = secrets_of(stage.truth, BLUE).bodies[0].cells
    _red_probes(stage, *others)
    if twin:
        stage.play(RED, m.BuyPower("double_probe"))
    _red_probes(stage, last, CORNER)


def _lie(stage: Stage, lie: m.Lie | None, body: str, cell: Cell) -> None:
    _buy(stage, BLUE, body, cell)
    stage.play(RED, m.BuyPower("kind_reports"))
    if lie:
        stage.play(BLUE, m.BuyPower("false_report"), lie)
    _begin(stage)
    _red_probes(stage, MIDDLE)


def _hide_a_hit(stage: Stage, twin: bool) -> None:
    _lie(stage, m.HideNextHit() if twin else None, "rocket", MIDDLE if twin else ELSEWHERE)


def _hide_a_hit_beside_a_body(stage: Stage, twin: bool) -> None:
    _lie(stage, m.HideNextHit() if twin else None, "satellite", MIDDLE if twin else MIDDLE + 1)


def _fake_a_hit(stage: Stage, twin: bool) -> None:
    _lie(stage, m.FakeNextMiss("planet") if twin else None, "planet", ELSEWHERE if twin else MIDDLE)


def _keep_a_lie(stage: Stage, twin: bool) -> None:
    _lie(stage, m.HideNextHit() if twin else None, "space junk", MIDDLE)


def _show_an_image(stage: Stage, twin: bool) -> None:
    _buy(stage, BLUE, "alien artifact", MIDDLE - twin, "+x" if twin else "none")
    _begin(stage)
    stage.play(RED, m.BuyPower("kind_reports"), m.BuyPower("row_scan"), m.Scan(BLUE, "row", MIDDLE))
    _red_probes(stage, MIDDLE - 2, MIDDLE, MIDDLE + 1)


def _earn(stage: Stage, twin: bool) -> None:
    _buy(stage, BLUE, "star" if twin else "planet", MIDDLE)
    _begin(stage)
    _red_probes(stage, CORNER, CORNER + 1, CORNER + 2)


def _hidden_from(seat: Seat, name: str, script: Callable[[Stage, bool], None]) -> Twins:
    return Twins(name, script, [seat, PUBLIC], options={"depth": 3}, dice={"first player": [RED]})


PAIRS = (
    _hidden_from(RED, "A purchase in a rival's turn moves no counter", _buy_out_of_turn),
    _hidden_from(BLUE, "A purchase leaves the buyer's clock running", _buy_on_the_clock),
    _hidden_from(BLUE, "A won scan is spent before a bought one", _scan_with_one_to_spare),
    _hidden_from(BLUE, "A power is won even by a seat that has bought it", _win_what_was_bought),
    _hidden_from(RED, "A hidden hit is a miss", _hide_a_hit),
    _hidden_from(RED, "A hidden hit beside a body is a near miss", _hide_a_hit_beside_a_body),
    _hidden_from(RED, "A faked hit is a hit, with its kind", _fake_a_hit),
    _hidden_from(RED, "A lie that a fall passes over stays unseen", _keep_a_lie),
    _hidden_from(RED, "An afterimage is the artifact, to probes and scans", _show_an_image),
    _hidden_from(RED, "A star earns unseen", _earn),
)
SAMPLE_PAIR = _hidden_from(BLUE, "A sample galaxy moves no clock or counter", _shop_slowly)
