"""Leaks that `knows` approves of, or that only a rare position shows. The default effort catches each."""

import pytest

from farside.games.celestial_bodies import CelestialBodies
from farside.games.celestial_bodies import events as bodies
from farside.games.celestial_bodies.reports import bodies_at
from farside.games.kit import public, replace
from farside.games.lab.check import check
from farside.games.star_charts import StarCharts
from farside.games.star_charts.exploration import show
from farside.games.star_charts.movement import Chart
from farside.games.star_charts.moves import Look


class EveryHitNamesTheBody(CelestialBodies):
    def decide(self, table, seat, move):
        for told in super().decide(table, seat, move):
            event = told.event
            if isinstance(event, bodies.Probed) and event.report == "hit" and not event.body:
                _, hit = bodies_at(table.truth.secrets[event.target].bodies, event.cell)
                told = public(replace(event, body=hit and hit.name))
            yield told


class ScanListsInOrderOfPurchase(CelestialBodies):
    def decide(self, table, seat, move):
        for told in super().decide(table, seat, move):
            event = told.event
            if isinstance(event, bodies.Charted) and hasattr(move, "line"):
                bought = table.truth.secrets[event.target].bodies
                cells = sorted(event.occupied, key=lambda cell: bought.index(bodies_at(bought, cell)[1]))
                told = public(replace(event, occupied=tuple(cells)))
            yield told


class LookShowsTheMarkersAround(StarCharts):
    def decide(self, table, seat, move):
        yield from super().decide(table, seat, move)
        if isinstance(move, Look):
            for cell in Chart(table.truth, seat).face_down_beside(move.cell):
                yield show(table.truth, seat, cell)


class OffersComeFromTheTruth(StarCharts):
    def is_over(self, truth):
        self.terrain = truth.terrain
        return super().is_over(truth)

    def offer(self, view, seat):
        return super().offer(replace(view, terrain=self.terrain), seat)


@pytest.mark.parametrize(
    ("planted", "secret", "field"),
    [
        (EveryHitNamesTheBody, "`probe` tells", "events[0].body"),
        (ScanListsInOrderOfPurchase, "`scan` tells", "occupied"),
        (LookShowsTheMarkersAround, "`look` tells", "marker"),
        (OffersComeFromTheTruth, "more of private charts", "offers"),
    ],
)
@pytest.mark.parametrize("seed", ["0", *(pytest.param(seed, marks=pytest.mark.slow) for seed in "1234")])
def test_it_is_caught_at_the_default_effort(planted, secret, field, seed):
    report = check(planted(), seed=seed, only=["secrets"], shorten=False)

    failure = report.failure("secrets")
    assert secret in failure.problem, str(failure)
    assert field in failure.field, str(failure)
    assert "LEAK" in str(report.reveals)
