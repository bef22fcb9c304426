"""The measure of what each move reveals, and the mutants that test it."""

import json

import pytest
from click.testing import CliRunner

from farside.cli.main import farside
from farside.games.kit import PUBLIC, Secrecy, Secret, public, replace
from farside.games.lab.check import check, witnesses
from farside.games.lab.check.mutation import FailsUnmutated, check_mutants
from farside.games.referee import Rulebook
from farside.games.registry import rulebook
from tests.support.games import FIRST_SIX
from tests.support.toy_games import Auction, Bid, BidWritten, Hoard, Sold

SECRETS = (
    Secret("bids", "bids[seat]", moves=[Bid]),
    Secret("coins", "coins[seat]", dice=["coins"], moves=[Hoard], unnoticed=True),
)


def bids_with(table, seat, move):
    """All the round's bids, if this move is its last."""
    truth = table.truth
    if isinstance(move, Bid) and truth.has_bid.count(False) == 1:
        return [move.amount if each == seat else bid for each, bid in enumerate(truth.bids)]
    return None


def reveals(table, seat, move):
    if bids := bids_with(table, seat, move):
        yield public({"who bid most": bids.index(max(bids))})


class Declared(Auction):
    max_players = 2
    secrecy = Secrecy(*SECRETS, reveals=reveals)


class PriceIsInThePoints(Declared):
    """It tells too much and records it, so `knows` agrees."""

    def decide(self, table, seat, move):
        for told in super().decide(table, seat, move):
            sale = told.event
            yield public(replace(sale, worth=max(table.truth.bids))) if isinstance(sale, Sold) else told


def declaring(*secrets, reveals=reveals, base=Declared):
    return type("Declaring", (base,), {"secrecy": Secrecy(*secrets, reveals=reveals)})()


def measured(game, effort=0.05):
    return check(game, effort=effort, only=["secrets"])


def test_the_table_sets_what_is_measured_beside_what_is_declared():
    report = measured(Declared())

    lines = [" ".join(line.split()) for line in str(report).splitlines()]
    assert report.ok, str(report)
    assert "bid bids everyone 1.0 bits, 2 pieces 1.0 bits: who bid most" in lines
    assert "hoard coins the mover 2.6 bits 2.6 bits: what they are dealt" in lines
    assert "Dice that no secret names: lot." in lines
    assert measured(Declared()) == report


def test_a_leak_that_knows_approves_of_is_caught_and_told_in_few_steps():
    report = check(PriceIsInThePoints(), effort=0.05, only=["leaks", "secrets"])

    (failure,) = report.failures
    assert (failure.check, failure.field.endswith("].worth")) == ("secrets", True)
    assert "more of bids than the game declares" in failure.problem
    assert "in the event `sold`" in failure.problem
    assert "its own item" not in failure.problem
    assert len(failure.playthrough) <= 5, str(failure)
    assert "LEAK" in str(report.reveals)
    assert [row.viewer for row in report.reveals.rows if row.exceeds] == ["everyone"]


def test_a_hidden_part_that_no_secret_names_may_not_be_revealed_at_all():
    report = measured(declaring(SECRETS[1], reveals=None), effort=0.15)

    assert "more of bids[*]" in report.failure("secrets").problem
    assert report.reveals.undeclared == ["bids[*]"]


def test_a_game_that_declares_nothing_passes_and_is_told_what_it_lacks():
    report = measured(Auction(), effort=0.15)

    text = " ".join(str(report).split())
    assert report.ok
    assert "none No move reveals more" in text
    assert "no secret names: bids[*], coins[*]. Dice that no secret names: coins, lot." in text
    assert "The game declares no `secrecy`" in text
    assert ("bid", "bids[*]") in {(row.move, row.secret) for row in report.reveals.rows if row.bits}


def test_misspelt_dice_are_named():
    misspelt = Secret("coins", "coins[seat]", dice=["coin"], moves=[Hoard], unnoticed=True)

    assert "that no match rolled: coin." in str(measured(declaring(SECRETS[0], misspelt)))
    assert measured(Declared(), effort=0.15).reveals.unrolled == []


def test_a_seats_own_item_that_is_declared_as_nobodys_gets_advice():
    nobodys = Secret("coins", "coins[*]", dice=["coins"], moves=[Hoard], unnoticed=True)

    assert "write `coins[seat]`" in measured(declaring(SECRETS[0], nobodys)).failure("secrets").problem


def test_reveals_gets_the_rules_version_if_it_asks():
    def from_version_2(version, table, seat, move):
        yield from reveals(table, seat, move) if version >= 2 else ()

    game = type("Versioned", (type(declaring(*SECRETS, reveals=from_version_2)),), {"versions": (1, 2)})

    assert [measured(game(version)).ok for version in (1, 2)] == [False, True]


@pytest.mark.parametrize(
    ("game", "problem"),
    [
        (declaring(Secret("bids", "bdis[seat]")), "The secret 'bids' names `bdis[seat]`"),
        (declaring(*SECRETS, reveals=lambda *_: [public({"all": iter(())})]), "'all' is an iterator"),
        (declaring(*SECRETS, reveals=lambda *_: [public(7)]), "must give each audience a dict"),
        (declaring(*SECRETS, reveals=lambda *_: 1 / 0), "ZeroDivisionError"),
    ],
)
def test_a_mistake_in_the_declaration_is_named(game, problem):
    assert problem in measured(game).failure("secrets").problem


@pytest.fixture
def _few_witnesses(monkeypatch):
    monkeypatch.setattr(witnesses, "STEPS_PER_MATCH", 300)


@pytest.mark.usefixtures("_few_witnesses")
def test_mutants_survive_a_declaration_that_allows_everything():
    def everything(table, seat, move):
        yield public({"everything": (table.truth, move)})

    strict, lax = (
        check_mutants(game, effort=0.03) for game in (Declared(), declaring(*SECRETS, reveals=everything))
    )

    assert [each.name for each in strict.leaking] == [each.name for each in lax.leaking]
    assert (strict.ok, strict.survivors, lax.ok) == (True, [], False)
    assert "Survived: bid_written goes to everyone" in str(lax)


@pytest.mark.usefixtures("_few_witnesses")
def test_a_mutant_that_tells_nothing_new_isnt_counted(monkeypatch):
    class OpenBids(Declared):
        secrecy = Secrecy(SECRETS[1], Secret("bids", "bids[seat]", known_to=lambda *_: [PUBLIC]))

        def decide(self, table, seat, move):
            if isinstance(move, Bid):
                yield public(BidWritten(seat, move.amount))
            yield from super().decide(table, seat, move)

    monkeypatch.setattr("farside.cli.check.rulebook", lambda *_: Rulebook(OpenBids()))

    run = CliRunner().invoke(farside, ["check", "any", "--mutants", "--effort", "0.03", "--json"])

    leaks = {each["name"]: each["leaks"] for each in json.loads(run.stdout)["mutants"]}
    assert (leaks["bid_written goes to everyone"], leaks["hoarded goes to everyone"]) == (False, True)


def test_a_game_that_fails_as_it_is_has_no_mutation_score():
    with pytest.raises(FailsUnmutated, match="more of bids"):
        check_mutants(PriceIsInThePoints(), effort=0.05)


@pytest.mark.slow
@pytest.mark.timeout(900)
@pytest.mark.parametrize("game", FIRST_SIX)
def test_the_check_catches_95_in_100_of_the_mutants_that_leak(game):
    report = check_mutants(rulebook(game).game, seed="1")

    assert report.leaking
    assert report.ok, str(report)
