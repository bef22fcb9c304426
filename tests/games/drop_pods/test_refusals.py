import pytest

from farside.games.drop_pods import events as e
from farside.games.drop_pods import moves as m
from farside.games.kit import private, public
from tests.games.drop_pods.tables import AT, BLUE, GAME, GREEN, RED, Position


def at_step(step, table=None):
    return (table or Position()).given(public(e.StepStarted(RED, step)))


def loading(**position):
    return at_step("load", Position(**position)).given(private(RED, e.ShelfSeen(RED, (3, 0, 3, 1, 3))))


def armed():
    return Position().owns(RED, "weapons", "towing").tug(BLUE, "B6", "fff", "ccc")


def trading():
    return at_step("trade", Position().stock(RED, "fw"))


def asked():
    return Position().stock(BLUE, "fw").given(public(e.TradeOffered(BLUE, RED, "f", "c")))


@pytest.mark.parametrize(
    ("scene", "move", "reason"),
    [
        (Position(), m.Fly(1, AT["F6"]), "F6 is 5 cells away, and tug 1 can fly only 3 more this turn."),
        (Position(), m.Fly(1, AT["A6"]), "Tug 1 is at A6 already."),
        (Position(), m.Fly(1, 0), "isn't on the map"),
        (Position(), m.Fly(0, AT["B6"]), "no tug of that number"),
        (Position().tug(RED, "J1"), m.Fly(1, AT["K1"]), "A rival's home is closed"),
        (Position().tug(RED, "B6", "fff"), m.Fly(1, AT["A6"]), "must deliver it"),
        (Position().given(public(e.Flew(RED, 1, AT["D6"], "D6", 3))), m.Fly(1, AT["E6"]), "can't fly again"),
        (Position(), m.Deliver(1), "Tug 1 tows no pod."),
        (Position().tug(RED, "F6", "fff"), m.Deliver(1), "Your home is 5 cells away"),
        (Position(), m.Hook(1, 9), "No pod of that number"),
        (Position().pod("E6"), m.Hook(1, 1), "Pod 1 is 4 cells away"),
        (Position().pod("B6"), m.Steal(1, 1), "adrift, so hook it"),
        (Position().pod("B6").tug(RED, "C6", "fff"), m.Hook(1, 1), "no room"),
        (Position().tug(RED, "C6", "fff"), m.Steal(1, 1), "You are towing pod 1"),
        (Position().tug(BLUE, "B6", "fff"), m.Hook(1, 1), "can only be stolen"),
        (Position().tug(BLUE, "B6", "fff"), m.Steal(1, 1), "Yours is 0, and theirs 0."),
        (armed().given(public(e.Stole(RED, 1, 3, BLUE))), m.Steal(1, 4), "stolen once this turn"),
        (Position(), m.TakeStartMarker(), "takes a Nebula theater"),
        (
            Position().owns(RED, "nebula_theater").given(public(e.StartMarkerTaken(GREEN))),
            m.TakeStartMarker(),
            "Another theater",
        ),
        (Position(), m.Buy("speed"), "just brought a pod home"),
        (Position(), m.Accept(), "Nobody has offered"),
        (at_step("buy", Position().stock(RED, "fc")), m.Buy("population"), "You lack 1 colonist."),
        (at_step("buy", Position().owns(RED, "statue")), m.Buy("statue"), "bought every Statue"),
        (at_step("buy"), m.EndTurn(), "First finish buying."),
        (loading(), m.Load("fww"), "The supply has no colonists, 1 weapon left."),
        (loading(), m.Load("ff"), "exactly 3, and that is 2"),
        (loading(), m.Load("pff"), "in that order"),
        (loading(), m.Load("xyz"), "by the letters"),
        (loading(round_number=0), m.SkipLoading(), "three pods"),
        (trading(), m.OfferTrade(BLUE, "c", "f"), "You hold no colonists"),
        (trading(), m.OfferTrade(BLUE, "f", "f"), "something other"),
        (trading(), m.OfferTrade(BLUE, "", "f"), "one of the letters"),
        (trading(), m.OfferTrade(RED, "f", "c"), "to a rival"),
        (asked(), m.Accept(), "You hold no colonists to give. Only you know that."),
    ],
)
def test_a_move_that_is_not_offered_has_its_reason(scene, move, reason):
    assert not scene.allows(RED, move)
    assert reason in GAME.why_not(scene.view(RED), RED, move)


def test_the_stock_line_serves_out_of_turn():
    assert GAME.why_not(Position().view(BLUE), BLUE, m.EndTurn()) is None
