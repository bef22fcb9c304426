"""Leaks planted in the game, which `farside check` must catch."""

import pytest

from farside.games.celestial_bodies import CelestialBodies
from farside.games.celestial_bodies import events as e
from farside.games.celestial_bodies.moves import Place, Probe, Scan
from farside.games.celestial_bodies.powers import SCAN_FOR
from farside.games.kit import Cells, Offer, private, public, replace
from farside.games.lab.check import check


class Planted(CelestialBodies):
    trials = ({"width": 4, "height": 4},)


class CountMovesOnPurchase(Planted):
    """Numbers each probe after all that happened before it, purchases too."""

    def evolve(self, state, event):
        state = super().evolve(state, event)
        return replace(state, probe_count=state.probe_count + 1) if isinstance(event, e.Placed) else state

    def decide(self, table, seat, move):
        for told in super().decide(table, seat, move):
            if isinstance(told.event, e.Probed):
                yield public(replace(told.event, at=f"{told.event.at} (#{table.truth.probe_count})"))
            else:
                yield told


class ClockRestartsOnPurchase(Planted):
    """Notes from the truth who holds a half scan, and puts that in the prompt."""

    def is_over(self, truth):
        self.bought = [bool(own and "half_scan" in own.powers) for own in truth.secrets]
        return super().is_over(truth)

    def waiting_for(self, public):
        return {
            seat: f"{prompt}, {self.bought[seat]}" for seat, prompt in super().waiting_for(public).items()
        }


class BoughtScanGoesFirst(Planted):
    def decide(self, table, seat, move):
        bought = isinstance(move, Scan) and SCAN_FOR[move.line] in table.truth.secrets[seat].powers
        for told in super().decide(table, seat, move):
            if bought and isinstance(told.event, e.Scanned) and told.event.won:
                yield public(replace(told.event, won=False))
                yield private(seat, e.PowerSpent(seat, SCAN_FOR[move.line]))
            else:
                yield told


class LieDiffersInOneByte(Planted):
    """A lie names its cell in lower case."""

    def decide(self, table, seat, move):
        honest = super().decide(table, seat, move)
        if isinstance(move, Probe) and table.truth.secrets[move.target].armed:
            report = next(honest).event
            yield public(replace(report, at=report.at.lower()))
        yield from honest


class OfferDependsOnSecret(Planted):
    """Notes the truth, and kindly offers no probe in a row that has nothing in it."""

    def is_over(self, truth):
        self.truth = truth
        return super().is_over(truth)

    def offer(self, view, seat):
        return [self._narrowed(offer) for offer in super().offer(view, seat)]

    def _narrowed(self, offer):
        if not (isinstance(offer, Offer) and offer.move is Probe):
            return offer
        target, cells = offer.fields["target"], offer.fields["cell"]
        rows = {0} | {c // cells.width for body in self.truth.secrets[target].bodies for c in body.cells}
        mask = "".join(mark if c // cells.width in rows else "0" for c, mark in enumerate(cells.mask))
        return Offer(Probe, target=target, cell=Cells(mask, cells.width))


class PurchaseIsPublic(Planted):
    def decide(self, table, seat, move):
        yield from super().decide(table, seat, move)
        if isinstance(move, Place):
            yield public(e.Charted(seat, (), ()))


class PrizeIsWithheldIfBought(Planted):
    def decide(self, table, seat, move):
        for told in super().decide(table, seat, move):
            if not (
                isinstance(told.event, e.PowerWon) and told.event.power in table.truth.secrets[seat].powers
            ):
                yield told


@pytest.mark.parametrize(
    ("leaky", "pair", "field"),
    [
        (CountMovesOnPurchase, "moves no counter", "at"),
        (ClockRestartsOnPurchase, "clock running", "clocks"),
        (BoughtScanGoesFirst, "won scan", "won"),
        (LieDiffersInOneByte, "hidden hit is a miss", "at"),
        (OfferDependsOnSecret, "moves no counter", "offers"),
        (PrizeIsWithheldIfBought, "has bought it", "events"),
    ],
)
def test_a_written_pair_catches_the_leak(leaky, pair, field):
    (failure,) = check(leaky(), only=["twins"]).failures
    assert pair in failure.problem, str(failure)
    assert field in failure.field, str(failure)


@pytest.mark.parametrize("leaky", [CountMovesOnPurchase, PurchaseIsPublic])
def test_random_twins_catch_a_purchase_that_shows(leaky):
    (failure,) = check(leaky(), only=["leaks"]).failures
    assert failure.check == "leaks"
    assert failure.viewer is not None, str(failure)


def test_with_no_leak_planted_the_same_checks_pass():
    report = check(Planted(), only=["twins", "leaks"], effort=0.1)
    assert report.ok, str(report)
    assert report.counts["twins"] == 11
