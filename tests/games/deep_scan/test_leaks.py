"""Leaks planted in Deep Scan. The check must catch each, and name who learns what."""

import pytest

from farside.games.deep_scan import DeepScan
from farside.games.deep_scan import events as e
from farside.games.deep_scan import moves as m
from farside.games.deep_scan.pieces import CANISTER_SIZES, CUBES, canisters_at
from farside.games.kit import PUBLIC, private, public, sealed
from farside.games.lab.check import check


class Rewritten(DeepScan):
    """Passes each event of a move through `rewrite`."""

    def decide(self, table, seat, move):
        for told in super().decide(table, seat, move):
            yield from self.rewrite(table.truth, told) or [told]


class CountMadePublic(Rewritten):
    def rewrite(self, truth, told):
        return isinstance(told.event, e.CubesCounted) and [public(told.event)]


class DrawToldToTheNextSeat(Rewritten):
    def rewrite(self, truth, told):
        event = told.event
        if isinstance(event, e.CardsSeen):
            return [type(told)((event.seat, (event.seat + 1) % len(truth.hands)), event)]
        return None


class ScanOpensTheNeighbourToo(DeepScan):
    def decide(self, table, seat, move):
        yield from super().decide(table, seat, move)
        if isinstance(move, m.DeepScan):
            yield private(seat, e.ContentsSeen(move.canister ^ 1, table.truth.cubes[move.canister ^ 1]))


class EmptyEventOnWhite(Rewritten):
    """Says nothing in itself, but comes only when a scan finds white."""

    def rewrite(self, truth, told):
        if isinstance(told.event, e.ContentsSeen) and "w" in told.event.cubes:
            return [told, public(e.Drew(0, 0))]
        return None


class OfferKnowsTheCubes(DeepScan):
    """Spares players the scan of a canister that holds no white."""

    cubes = ("w",) * 18

    def start(self, table):
        yield from super().start(table)
        self.cubes = table.truth.cubes

    def offer(self, view, seat):
        offers = super().offer(view, seat)
        return [
            move for move in offers if not isinstance(move, m.DeepScan) or "w" in self.cubes[move.canister]
        ]


class LogKnowsTheCubes(OfferKnowsTheCubes):
    offer = staticmethod(DeepScan.offer)

    def sentence(self, event):
        if isinstance(event, e.ShipPlaced):
            return f"The scanner hums {len(self.cubes[canisters_at(event.planet)[0]])} times."
        return super().sentence(event)


class CubesKeepTheirOrder(DeepScan):
    def start(self, table):
        pile = iter(table.dice("cubes").shuffled(CUBES))
        yield sealed(e.CanistersFilled(tuple("".join(next(pile) for _ in range(n)) for n in CANISTER_SIZES)))
        yield from (told for told in super().start(table) if told.to == "public")

    def knows(self, truth, viewer):
        known = super().knows(truth, viewer)
        return known | {
            "contents": {canister: sorted(cubes) for canister, cubes in known["contents"].items()}
        }


class ResignerShowsTheDrawingOrder(DeepScan):
    def resign(self, table, seat):
        hand = table.truth.hands[seat]
        for told in super().resign(table, seat):
            yield public(e.Withdrew(seat, hand)) if isinstance(told.event, e.Withdrew) else told


class GiftIsOpened(DeepScan):
    def decide(self, table, seat, move):
        if isinstance(move, m.Keep):
            given = move.canister ^ 1
            yield private(table.truth.choice.other, e.ContentsSeen(given, table.truth.cubes[given]))
        yield from super().decide(table, seat, move)


@pytest.mark.parametrize(
    ("planted", "field"),
    [
        (CountMadePublic, "events"),
        (DrawToldToTheNextSeat, "events"),
        (ScanOpensTheNeighbourToo, "events"),
        (EmptyEventOnWhite, "events"),
        (OfferKnowsTheCubes, "offers"),
        (LogKnowsTheCubes, "log"),
        # Only a lucky twin shows these, so they take several matches.
        pytest.param(CubesKeepTheirOrder, "events", marks=pytest.mark.slow),
        pytest.param(GiftIsOpened, "events", marks=pytest.mark.slow),
    ],
)
def test_random_twins_catch(planted, field):
    failure = check(planted(), only=["leaks"], shorten=False).failure("leaks")

    assert failure.field.startswith(field), str(failure)


@pytest.mark.parametrize(
    ("planted", "problem"),
    [
        (CubesKeepTheirOrder, "more of canisters"),
        (GiftIsOpened, "`keep` tells"),
        (ResignerShowsTheDrawingOrder, "`resign` tells"),
    ],
)
def test_aimed_twins_catch(planted, problem):
    assert problem in check(planted(), only=["secrets"], shorten=False).failure("secrets").problem


@pytest.mark.parametrize(
    ("planted", "pair", "viewer"),
    [
        (ScanOpensTheNeighbourToo, "A deep scan says nothing", 0),
        (GiftIsOpened, "Whoever is given", 1),
        (ResignerShowsTheDrawingOrder, "A discarded hand", 0),
    ],
)
def test_written_twins_catch(planted, pair, viewer):
    failure = check(planted(), only=["twins"]).failure("twins")

    assert (failure.problem.startswith(pair), failure.viewer) == (True, viewer)


def test_a_failure_gives_the_shortest_playthrough_the_viewer_and_the_field():
    failure = check(CountMadePublic(), only=["leaks"]).failure("leaks")

    moves = [line for line in failure.playthrough if " s  seat " in line]
    assert (failure.viewer, failure.field) == (PUBLIC, "events[1].count")
    assert "surface_scan" in moves[-1]
    assert len(moves) <= failure.setup.seats + 3, str(failure)
    assert all(part in str(failure) for part in ("Viewer: a spectator", "Field: events[1].count", moves[-1]))
