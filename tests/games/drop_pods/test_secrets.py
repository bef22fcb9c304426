import pytest

from farside.games.drop_pods import DropPods
from farside.games.drop_pods import events as e
from farside.games.drop_pods import moves as m
from farside.games.drop_pods.bot import SensibleBot
from farside.games.drop_pods.state import towed
from farside.games.kit import PUBLIC, Told, private, public, replace
from farside.games.lab.check import check
from farside.games.referee import frame_of
from farside.games.referee.rulebook import to_json
from tests.games.drop_pods.tables import BLUE, GAME, GREEN, RED, Position, loaded
from tests.support.playthroughs import begin
from tests.support.toy_games import RecordedMatch


def test_red_loads_three_food_and_later_three_weapons_and_cant_tell_which_has_landed():
    tables = [Position(dice={"cargo/0": [which]}) for which in (0, 1)]
    for table in tables:
        table.given(*loaded(RED, "fff"), *loaded(RED, "www")).pass_round()
    one, other = tables
    assert [table.truth.adrift[0].pod.cargo for table in tables] == ["fff", "www"]
    assert one.view(RED) == other.view(RED)
    assert [t for t in one.history if t.reaches(RED)] == [t for t in other.history if t.reaches(RED)]


def test_what_is_loaded_changes_no_byte_for_anyone_else():
    def frames(cargo):
        sitting = RecordedMatch(GAME, 3, clock={"per_move_s": 30})
        sitting.play(RED, m.Load(cargo))
        return [to_json(frame_of(sitting.match, v, sitting.entries)) for v in (RED, BLUE, GREEN, PUBLIC)]

    assert [one == other for one, other in zip(frames("fff"), frames("rwp"), strict=True)] == [False] + [
        True
    ] * 3


@pytest.mark.parametrize("seats", [2, 6])
def test_every_view_holds_what_its_viewer_knows_and_no_more(seats):
    _, match, entries = begin(GAME, seats, bots=[SensibleBot()] * seats)
    for entry in entries:
        assert [seat for seat in range(seats) if match.offers(seat)] == list(entry.waiting)
        for viewer in range(PUBLIC, seats):
            view = match.position.views[viewer]
            assert GAME.knows(view, viewer) == GAME.knows(match.truth, viewer)
            closed = [each.pod for each in view.adrift] + [pod for _, _, pod in towed(view)]
            closed += view.delivered * (view.delivered_by != viewer)
            others = [(view.stocks[s], view.loads[s], view.shelves[s]) for s in range(seats) if s != viewer]
            assert not any([view.supply, view.bag, *(pod.cargo for pod in closed), *map(any, others)])


class NumberedAsLoaded(DropPods):
    """A pod's number survives the bag: it ends in the pod's place among its colour's loads."""

    def decide(self, table, seat, move):
        events = super().decide(table, seat, move)
        for told in events:
            if isinstance(told.event, e.PodLanded):
                drawn = next(events)
                number = 100 * table.truth.round + table.truth.loads[told.event.colour].index(
                    drawn.event.cargo
                )
                yield from (Told(each.to, replace(each.event, pod=number)) for each in (told, drawn))
            else:
                yield told


class SkipsThePoor(DropPods):
    """Saves a player who can afford nothing a click, and so tells the table."""

    def decide(self, table, seat, move):
        yield from super().decide(table, seat, move)
        if self.offer(table.truth, table.truth.turn) == [m.StopBuying()]:
            yield from super().decide(table, table.truth.turn, m.StopBuying())


class ShowsTheSupply(DropPods):
    """A loader is told the exact counts."""

    def decide(self, table, seat, move):
        for told in super().decide(table, seat, move):
            is_shelf = isinstance(told.event, e.ShelfSeen)
            yield (
                private(told.event.seat, replace(told.event, shelf=table.truth.supply)) if is_shelf else told
            )


class LoadsInPublic(DropPods):
    """A private event is made public."""

    def decide(self, table, seat, move):
        for told in super().decide(table, seat, move):
            yield public(told.event) if isinstance(told.event, e.CargoLoaded) else told


class ExcusesNonHolders(DropPods):
    """A trade is declined at once for a player who lacks the resource."""

    def decide(self, table, seat, move):
        yield from super().decide(table, seat, move)
        if isinstance(move, m.OfferTrade) and move.want not in table.truth.stocks[move.to]:
            yield from super().decide(table, move.to, m.Decline())


@pytest.mark.parametrize(
    ("leaky", "by", "field"),
    [
        (NumberedAsLoaded, "leaks", ".pod"),
        (NumberedAsLoaded, "twins", ".pod"),
        (ShowsTheSupply, "leaks", ".shelf"),
        (LoadsInPublic, "leaks", ".cargo"),
        (SkipsThePoor, "twins", "events"),
        (ExcusesNonHolders, "twins", "events"),
    ],
)
def test_check_catches_a_planted_leak(leaky, by, field):
    assert field in check(leaky(), only=[by], effort=0.3).failure(by).field
