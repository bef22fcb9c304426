"""What an analysis says of a match, with no server."""

import json
from itertools import accumulate

import msgspec
import pytest
from click.testing import CliRunner

from farside.cli.main import farside
from farside.games import match_file
from farside.games.analysis import commentary, review
from farside.games.analysis.hints import hint_for
from farside.games.analysis.judge import NoAnalysis
from farside.games.analysis.model import model_of, model_path
from farside.games.analysis.report import Analysis
from farside.games.analysis.review import Review, analysis_of
from farside.games.analysis.second_look import Verdict
from farside.games.deep_scan.game import DeepScan
from farside.games.kit import Dice, random_move, replace
from farside.games.referee import Match, Rulebook
from farside.games.referee.setup import fault_in
from farside.games.registry import rulebook
from tests.support.games import OUR_GAMES
from tests.support.playthroughs import played
from tests.support.toy_games import Auction, RecordedMatch


@pytest.fixture(autouse=True)
def few_worlds(monkeypatch):
    monkeypatch.setattr(review, "SEAT_VALUES_PER_STEP", 0)
    monkeypatch.setattr(review, "WORLDS_MIN", 2)


@pytest.fixture
def no_search(monkeypatch):
    monkeypatch.setattr(review, "verdict_on", lambda *_: Verdict())
    monkeypatch.setattr(review, "hint_for", lambda *_: None)


def after(moves, game=None, seats=2, **settings):
    recorded, dice = RecordedMatch(game or DeepScan(), seats, **settings), Dice(b"moves")
    for _ in range(moves):
        if not recorded.match.result:
            seat = min(recorded.match.position.prompts)
            recorded.play(seat, random_move(recorded.match.offers(seat), dice))
    return recorded


def analysed(recorded):
    return analysis_of(recorded.rules, recorded.setup, recorded.entries)


def last(analysis, field):
    return [getattr(seat, field)[-1] for seat in analysis.seats]


def beside_its_model(**members):
    return type("Changed", (DeepScan,), {"__module__": DeepScan.__module__, **members})()


@pytest.mark.parametrize("game", [each for each in OUR_GAMES if model_path(rulebook(each).game).exists()])
def test_in_every_game_and_rules_version_the_parts_add_up_to_the_result(game, no_search):
    for version in rulebook(game).game.versions:
        rules = rulebook(game, version)
        for options in filter(lambda each: not fault_in(rules, 2, each), rules.game.trials[:2]):
            recorded = after(4, rules.game, options=options)
            for seat in (0, 1):
                if not recorded.match.result:
                    recorded.do("resign", seat)
            analysis = analysed(recorded)

            assert ("earlier version" in analysis.doubt) == (version != rules.game.versions[-1])
            assert last(analysis, "truth") == ([0, 0] if recorded.match.position.cooperative else [0, 1])
            for seat in analysis.seats:
                swings = map(sum, zip(seat.luck, seat.choice, strict=True))
                assert list(accumulate(swings, initial=seat.start))[1:] == pytest.approx(seat.truth)
                assert seat.start + seat.total_luck + seat.total_choice == pytest.approx(seat.truth[-1])


def test_a_move_is_judged_only_on_what_the_mover_knew():
    one, other = after(2), after(2)
    mover = min(one.match.position.prompts)
    # The canisters are dealt afresh, which nobody has seen yet.
    secret = next(
        purpose for purpose in one.match.position.draws if "cube" in purpose or "canister" in purpose
    )
    other.setup = replace(other.setup, rerolls={secret: "ab" * 32})
    other.match = Match.blank(other.rules, other.setup)
    other.entries = [other.match.start()]
    for entry in one.entries[1:]:
        other.play(entry.seat, entry.move)
    assert other.match.position.views[mover] == one.match.position.views[mover]
    assert other.match.truth != one.match.truth
    for each in (one, other):
        each.play(mover, each.match.offers(mover)[0])

    first, second = analysed(one), analysed(other)

    assert first.seats[mover].judged[:3] == second.seats[mover].judged[:3]
    assert [seat.choice for seat in first.seats] == [seat.choice for seat in second.seats]
    assert first.poor_moves == second.poor_moves
    assert first.seats[mover].luck != second.seats[mover].luck


def test_it_is_the_same_wherever_the_work_is_cut_and_its_effort_falls_in_a_long_match(monkeypatch, no_search):
    monkeypatch.setattr(review, "SEAT_VALUES_PER_STEP", 24)
    monkeypatch.setattr(review, "FULL_EFFORT_STEPS", 3)
    drawn = []
    game = beside_its_model(imagine=lambda _, *asked: drawn.append(asked[0]) or DeepScan().imagine(*asked))
    recorded, stored = after(11, game), b"{}"
    whole = analysed(recorded)
    assert len(drawn) <= 2 * sum(max(2, min(6, 18 // step)) for step in range(1, 13))

    for cut in range(0, 12, 4):
        match = Match.blank(recorded.rules, recorded.setup)
        match.fold(recorded.entries[:cut])
        going_on = Review(match, recorded.setup, msgspec.json.decode(stored, type=Analysis))
        for entry in recorded.entries[cut : cut + 4]:
            going_on.take(entry)
        stored = msgspec.json.encode(going_on.so_far())
    assert stored == msgspec.json.encode(whole)

    monkeypatch.setattr(review, "STEPS_MAX", 2)
    with pytest.raises(NoAnalysis, match="more than 2 steps is too long"):
        analysed(recorded)


def test_to_resign_is_a_choice_and_whoever_has_left_has_no_chance(no_search):
    recorded = after(3, seats=3)
    recorded.do("resign", 1)
    analysis = analysed(recorded)
    before = analysis.seats[1].truth[-2]
    movers = [entry.seat for entry in recorded.entries]

    for seat, own in enumerate(analysis.seats):
        made = [choice for choice, mover in zip(own.choice, movers, strict=True) if mover == seat]
        assert own.own_choice == pytest.approx(sum(made))
    assert (last(analysis, "truth")[1], last(analysis, "judged")[1]) == (0, 0)
    assert sum(last(analysis, "truth")) == pytest.approx(1, abs=0.002)
    assert (last(analysis, "luck"), last(analysis, "choice")[1]) == ([0, 0, 0], -before)
    told = f"{{1}} resigns. {{1}}'s chance falls from {before:.0%} to 0%, by choice."
    assert analysis.key_moments[-1].sentence == told


def test_a_hinted_move_costs_nothing_and_only_a_poor_one_costs_more_than_three_points():
    recorded = after(8)
    for _ in range(4):
        mover = min(recorded.match.position.prompts)
        recorded.play(mover, hint_for(recorded.match, mover))
    analysis = analysed(recorded)

    costs = {
        step: -analysis.seats[entry.seat].choice[step - 1]
        for step, entry in enumerate(recorded.entries, 1)
        if step > 1
    }
    poor = {each.step: each.cost for each in analysis.poor_moves}
    assert poor
    assert {step: cost for step, cost in costs.items() if cost > 0.03} == poor
    assert min(costs.values()) == 0
    assert list(costs.values())[-4:] == [0] * 4


@pytest.mark.parametrize(("sides", "shares"), [(None, None), ((0, 1, 0, 1), [-1, 1, -1, 1])])
def test_what_a_mover_gives_away_goes_to_the_other_sides(sides, shares, monkeypatch):
    monkeypatch.setattr(review, "verdict_on", lambda *_: Verdict(0.02))
    choices = last(analysed(after(1, beside_its_model(sides=lambda *_: sides), seats=4)), "choice")

    assert choices[0] == -0.02
    assert min(choices[1::2]) > 0
    assert sum(choices) == pytest.approx(0, abs=0.002)
    assert not shares or choices == [0.02 * share for share in shares]


@pytest.mark.parametrize(
    ("luck", "choice", "foreseen", "cause"),
    [
        (-0.2, 0, 0.01, "by luck"),
        (-0.2, 0, -0.18, "much as could be expected"),
        (-0.18, -0.02, 0, "mostly by luck"),
        (-0.1, -0.1, -0.2, "by both luck and choice"),
        (0.05, -0.25, -0.2, "mostly by choice"),
    ],
)
def test_a_swing_that_could_be_foreseen_is_not_put_down_to_luck(luck, choice, foreseen, cause):
    told = commentary.of_swing(0, 0.5, 0.3, luck, choice, foreseen)
    assert told == f"{{0}}'s chance falls from 50% to 30%, {cause}."


def test_a_time_out_is_never_a_poor_move_and_a_call_off_changes_no_chance(no_search):
    recorded = after(2, clock={"per_move_s": 1, "timeouts_to_resign": 9})
    assert [entry.command for entry in recorded.wait(1_000)] == ["timeout"]
    recorded.do("call_off", at=1_000)
    analysis = analysed(recorded)

    assert [seat.moves_weighed for seat in analysis.seats] == [1, 1]
    assert last(analysis, "truth") == [seat.truth[-2] for seat in analysis.seats]


def test_partners_have_their_sides_chance(no_search):
    recorded = after(4, beside_its_model(sides=lambda *_: (0, 1, 0, 1)), seats=4)
    recorded.do("resign", 2)
    north, east, south, west = analysed(recorded).seats

    assert (north.start, north.truth, east.truth) == (0.5, south.truth, west.truth)
    assert [sum(pair) for pair in zip(north.truth, east.truth, strict=True)] == pytest.approx(
        [1] * 6, abs=0.002
    )
    assert (north.truth[-1], east.truth[-1]) == (0, 1)


def test_options_that_the_model_never_saw_are_named_and_keep_its_chances_nearer_to_even(
    no_search, monkeypatch
):
    recorded = after(8, options={"round_limit": 31})
    doubtful = analysed(recorded)
    monkeypatch.setitem(model_of(DeepScan()).seen, 2, [{"round_limit": 31}])
    sure = analysed(recorded)

    assert (sure.doubt, doubtful.doubt[:38]) == ("", "The bot never trained on these options")
    assert max(abs(chance - 0.5) for chance in sure.seats[0].truth) > 0.02
    narrowed = [0.5 + 0.6 * (chance - 0.5) for chance in sure.seats[0].truth]
    assert doubtful.seats[0].truth == pytest.approx(narrowed, abs=0.001)

    monkeypatch.delitem(model_of(DeepScan()).seen, 2)
    with pytest.raises(NoAnalysis, match="has never seen a table of 2"):
        analysed(recorded)


@pytest.mark.parametrize(
    ("damage", "named"),
    [
        (None, "is missing"),
        (lambda text: text[:99], "is damaged"),
        (lambda text: json.dumps(json.loads(text) | {"rules_version": 0}), "is out of date"),
        (lambda text: json.dumps(json.loads(text) | {"shape": ["other"]}), "is out of date"),
    ],
)
def test_a_bad_model_is_named(damage, named, tmp_path, monkeypatch):
    if damage:
        (tmp_path / "model.json").write_text(damage(model_path(DeepScan()).read_text()))
    monkeypatch.setattr("farside.games.analysis.model._path", lambda _: tmp_path / "model.json")

    with pytest.raises(NoAnalysis, match=rf"model\.json, {named}.* `farside train deep-scan`"):
        analysed(after(0, beside_its_model()))


def test_a_game_with_no_imagined_worlds_has_no_analysis():
    with pytest.raises(NoAnalysis, match="doesn't define `imagine`"):
        analysed(after(0, Auction()))


def test_the_command_names_the_better_move_and_the_line_of_a_damaged_file(tmp_path):
    rules = rulebook("deep-scan")
    recorded = after(6)
    recorded.do("resign", 0)
    (path := tmp_path / "match.jsonl").write_bytes(match_file.write(recorded.setup, recorded.entries))

    def run(*more):
        return CliRunner().invoke(farside, ["analyse", str(path), *more])

    analysis = msgspec.json.decode(run("--json").stdout, type=Analysis)
    poor, said = analysis.poor_moves[0], run().stdout
    view = after(poor.step - 2).match.position.views[poor.seat]
    assert poor.played == rules.game.label(view, recorded.entries[poor.step - 1].move) != poor.better
    assert f"Step {poor.step}: Seat {poor.seat} played “{poor.played}”. “{poor.better}” was better" in said
    assert "a bot's estimates" in said
    assert "Seat 0's chance went from 50% to 0%, mostly by their own play" in said
    assert "Seat 1's chance went from 50% to 100%, mostly by others' play" in said

    namesakes = [match_file.FilePlayer(name="random")] * 2
    path.write_bytes(match_file.write(recorded.setup, recorded.entries, players=namesakes))
    assert "random #1's chance went from 50% to 0%" in run().stdout

    path.write_bytes(path.read_bytes()[:-20])
    assert (run().exit_code, f"Line {len(recorded.entries) + 1} isn't" in run().stderr) == (1, True)


@pytest.mark.slow
def test_a_random_bots_moves_are_called_poor_far_more_often_than_sensible_ones():
    rules, counts = Rulebook(DeepScan()), [0, 0]
    bots = [rules.bots["sensible"](), rules.bots["random"]()]
    for seed in range(10):
        setup, _, entries = played(rules.game, 2, seed=seed, bots=bots)
        for each in analysis_of(rules, setup, entries[:30]).poor_moves:
            counts[each.seat] += 1

    assert counts[1] > max(20, 4 * counts[0])
