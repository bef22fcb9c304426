"""A planted fault for each conformance check, to show that it can fail."""

import json
from importlib.metadata import EntryPoint

import pytest
from click.testing import CliRunner
from msgspec.structs import asdict

from farside.cli.main import farside
from farside.games import registry
from farside.games.deep_scan import DeepScan
from farside.games.deep_scan.events import Drew
from farside.games.kit import Bot, Changes, Offer, OneOf, Result, Secrecy, Step, Tutorial, public, replace
from farside.games.lab.check import CHECKS, check, playthroughs
from farside.games.referee import Rulebook, entry_writer
from tests.games.lab.set_order import SetOrder
from tests.support import toy_games as toys
from tests.support.toy_games import Auction, Bid, Dig, Fuse, Hoard


@pytest.fixture(autouse=True)
def _give_up_soon(monkeypatch):
    monkeypatch.setattr(playthroughs, "ENTRIES_MAX", 500)
    monkeypatch.setattr(entry_writer, "DEFAULTS_PER_ENTRY_MAX", 500)


def planted(base=Auction, **members):
    return type("Planted", (base,), members)()


class Lax(Offer):
    def admits(self, move):
        return isinstance(move, Bid)


class Unlisted(toys.BidMade, frozen=True):
    pass


class Hasty(Bot):
    def choose(self, turn):
        return Bid(9)


def choke_on_two(self, table, seat, move):
    if move == Bid(2) and table.truth.round == 2:
        raise KeyError("two")
    yield from Auction.decide(self, table, seat, move)


def tell_an_unlisted_event(self, table, seat, move):
    for told in Auction.decide(self, table, seat, move):
        yield public(Unlisted(seat)) if isinstance(told.event, toys.BidMade) else told


def change_the_state_in_place(self, table, seat, move):
    yield from Auction.decide(self, table, seat, move)
    table.position.views[-2] = replace(table.truth, coins=(9,) * len(table.truth.coins))


def count_on_self(self, table, seat, move):
    self.moves = getattr(self, "moves", 0) + 1
    yield from Auction.decide(self, table, seat, Bid(self.moves) if isinstance(move, Bid) else move)


def crash_on_resigning(self, table, seat):
    raise KeyError(seat)


def standing(result):
    return {"standing": lambda self, truth: result(len(truth.points))}


def imagining(draw=lambda view, dice: replace(view, rounds=view.rounds + dice.below(99)), **members):
    return {"imagine": lambda self, view, seat, dice: draw(view, dice), **members}


FAULTS = [
    ("offers", "raised KeyError('two')", {"decide": choke_on_two}),
    ("offers", "The default, Bid(amount=7), isn't on offer", {"default": lambda *_: Bid(7)}),
    ("offers", "nothing on offer", {"offer": lambda self, view, seat: [] if seat else [Bid(0)]}),
    ("offers", "nothing to choose", {"offer": lambda *_: [Bid(0), Offer(Bid, amount=OneOf(()))]}),
    ("refusals", "yet it was accepted", {"offer": lambda *_: [Lax(Bid, amount=OneOf((0, 1)))]}),
    ("endings", "still going", {"is_over": lambda *_: False}),
    ("endings", "waits for nobody", {"waiting_for": lambda *_: {}}),
    ("endings", "With nobody moving", {"default": lambda *_: Hoard()}),
    ("endings", "raised KeyError", {"resign": crash_on_resigning}),
    ("endings", "No player count allows", {"trials": ({"rounds": 0},)}),
    ("rebuilds", "can't be read back", {"decide": tell_an_unlisted_event}),
    ("rebuilds", "once rebuilt", {"decide": change_the_state_in_place}),
    ("snapshots", "Keep everything in the state", {"decide": count_on_self}),
    ("snapshots", "declared types", {"blank": lambda s, o, n: replace(Auction.blank(s, o, n), rounds=2.5)}),
    ("results", "skip a place", standing(lambda n: Result((2,) * n, (0,) * n))),
    ("results", "for each seat", standing(lambda n: Result((1,) * n, (0,)))),
    ("results", "fit its types", standing(lambda n: Result((1,) * n, (0.5,) * n))),
    ("results", "Only a cooperative", standing(lambda n: Result((1,) * n, (0,) * n, won=True))),
    ("offers", "event Bid was given no audience", {"decide": lambda self, table, seat, move: [Bid(1)]}),
    ("offers", "at test_check_conformance.py", {"decide": lambda self, table, *_: table.dice("x").pick(())}),
    ("wording", "isn't text", {"picture": lambda *_: None}),
    ("wording", "ZeroDivisionError", {"label": lambda *_: 1 / 0}),
    ("bots", "wasn't on offer", {"bots": {"sensible": Hasty}}),
    ("secrets", "more of bids[*] than the game declares", {"secrecy": Secrecy()}),
    ("imagine", "goes against what the seat knows", imagining(lambda view, dice: replace(view, round=9))),
    ("imagine", "the same world every time", imagining(lambda view, dice: view)),
    ("imagine", "isn't on offer", imagining(candidates=lambda *_: [Bid(9)])),
    ("imagine", "the same names", imagining(features=lambda self, truth, seat: {f"{truth.round}": 1})),
    ("imagine", "raised KeyError", imagining(lambda view, dice: {}["world"])),
    ("tutorial", 'Step 1, "Bid.…": Seat 0 can\'t play', {"tutorial": Tutorial([Step("Bid.", Bid(9))])}),
]


@pytest.mark.parametrize(("name", "problem", "members"), FAULTS, ids=[problem for _, problem, _ in FAULTS])
def test_a_planted_fault_is_caught(name, problem, members):
    report = check(planted(**members), only=[name], shorten=False)

    assert problem in report.failure(name).problem, str(report)


def test_a_change_that_is_called_alike_and_reads_a_secret_is_caught():
    def counted(state, event):
        return asdict(DeepScan.evolve(state, event))

    evolve = Changes(alike=DeepScan.evolve.alike | {Drew: counted}, apart=DeepScan.evolve.apart)

    failure = check(planted(DeepScan, evolve=evolve), effort=0.1, only=["rebuilds"]).failure("rebuilds")

    assert ("`alike` reads a secret" in failure.problem, failure.field[:5]) == (True, "hands")


def test_an_order_that_comes_from_a_set_is_caught():
    assert "set's order" in check(SetOrder(), effort=0.1, only=["hash-seeds"]).failure("hash-seeds").problem


def test_every_conformance_check_has_a_planted_fault():
    assert {name for name, _, _ in FAULTS} == CHECKS.keys() - {"hash-seeds", "leaks", "twins"}


@pytest.mark.parametrize("game", [Auction, Fuse, Dig])
def test_a_sound_game_passes(game):
    report = check(game(), effort=0.3, only=CHECKS.keys() - {"hash-seeds", "leaks", "secrets"})

    assert report.ok, str(report)


def test_every_trial_is_played_at_every_player_count_that_allows_it():
    rules = Rulebook(planted(trials=({}, {"rounds": 1})))

    tables = [(seats, options.get("rounds", 3)) for seats, options in playthroughs.variants(rules)]

    assert sorted(tables) == [(seats, rounds) for seats in (2, 3, 4) for rounds in (1, 3)]


def test_a_conformance_failure_comes_with_a_short_playthrough():
    failure = check(planted(decide=change_the_state_in_place), only=["rebuilds"]).failure("rebuilds")

    assert (len(failure.playthrough), failure.field) == (1, "view.coins[0]")


def test_the_command_exits_0_only_if_all_holds(monkeypatch):
    command = ["check", "deep-scan", "--effort", "0.05", "--only", "results", "--json"]
    sound = CliRunner().invoke(farside, command)
    monkeypatch.setattr("farside.games.deep_scan.DeepScan.standing", lambda *_: Result((0, 0), (0, 0)))

    broken = CliRunner().invoke(farside, command)

    assert [(run.exit_code, json.loads(run.stdout)["ok"]) for run in (sound, broken)] == [
        (0, True),
        (1, False),
    ]
    assert "Deep Scan fails: results." in broken.stderr
    assert "no game 'chess'" in CliRunner().invoke(farside, ["check", "chess"]).stderr


@pytest.mark.parametrize("command", ["check half-done", "simulate half-done", "train half-done", "games"])
def test_a_game_that_wont_load_is_named_with_its_line(tmp_path, monkeypatch, command):
    (tmp_path / "half_done.py").write_text("import json\nfrom json import Dig\n")
    monkeypatch.syspath_prepend(tmp_path)
    point = EntryPoint("half-done", "half_done:Game", "farside.games")
    monkeypatch.setitem(registry._entry_points(), "half-done", point)

    said = CliRunner().invoke(farside, command.split()).stderr

    assert "The game 'half-done' won't load. ImportError: cannot import name 'Dig'" in said
    assert "See half_done.py, line 2" in said
