import zlib

import pytest

from farside.games import match_file
from farside.games.deep_scan import DeepScan
from farside.games.deep_scan.bot import SensibleBot
from farside.games.deep_scan.events import (
    CanistersFilled,
    ContentsSeen,
    DeepScanned,
    PairOpened,
    PlanetsLaid,
    ShipPlaced,
    TurnStarted,
)
from farside.games.deep_scan.moves import Keep, MoveShip
from farside.games.deep_scan.rules import cards_in_deck
from farside.games.deep_scan.state import Options
from farside.games.kit import EVERYTHING, PUBLIC, Dice, Turn, private, public, random_move, sealed, with_names
from farside.games.kit.testing import Scene
from farside.games.lab.simulation import rotated, simulate_match, summarise
from farside.games.referee import frame_of
from farside.games.referee.rulebook import to_json
from farside.games.registry import rulebook
from tests.support.playthroughs import begin, played
from tests.support.toy_games import RecordedMatch

GAME = DeepScan()
RANKED = GAME.presets["ranked"].options


@pytest.mark.parametrize("seats", range(2, 7))
def test_every_view_holds_what_its_viewer_knows_and_no_more(seats):
    _, match, entries = begin(GAME, seats, seed=seats)
    for _ in entries:
        truth = match.truth
        assert len(cards_in_deck(truth)) == truth.deck_size
        for viewer in range(PUBLIC, seats):
            view, known = match.position.views[viewer], GAME.knows(truth, viewer)
            assert GAME.knows(view, viewer) == known
            assert {c: cubes for c, cubes in enumerate(view.cubes) if cubes} == known["contents"]
            assert {c: count for c, count in enumerate(view.counts) if count} == known["counts"]
            assert not any(hand for seat, hand in enumerate(view.hands) if seat != viewer)


@pytest.mark.parametrize("purpose", ["cubes", "sizes", "deal/2", "deck"])
def test_a_viewer_cant_tell_worlds_apart_until_they_know_better(purpose):
    _, match, entries = begin(GAME, 3)
    _, twin, twin_entries = begin(GAME, 3, rerolls={purpose: b"t" * 32})
    viewers, compared = range(PUBLIC, 3), 0
    for entry, twin_entry in zip(entries, twin_entries, strict=False):
        viewers = [v for v in viewers if GAME.knows(match.truth, v) == GAME.knows(twin.truth, v)]
        for viewer in viewers:
            assert to_json(frame_of(match, viewer, [entry])) == to_json(frame_of(twin, viewer, [twin_entry]))
            compared += match.truth != twin.truth
    assert compared


@pytest.mark.parametrize("seed", range(10))
def test_the_others_finish_whenever_seats_resign(seed):
    sitting, dice = RecordedMatch(GAME, 4), Dice(bytes([seed]))
    match, leaving = sitting.match, {dice.below(6): seed % 4, 6 + dice.below(60): (seed + 1) % 4}
    while not match.result:
        if (leaver := leaving.get(len(sitting.entries) - 1)) is not None:
            sitting.do("resign", leaver)
        else:
            (seat,) = sitting.entries[-1].waiting
            sitting.play(seat, random_move(match.offers(seat), dice))
    assert [match.result.ranks[seat] for seat in leaving.values()] == [4, 3]


def test_a_match_ends_on_defaults_alone():
    sitting = RecordedMatch(
        GAME, clock={"per_move_s": 1, "timeouts_to_resign": 1000}, options={"round_limit": 5}
    )
    assert len(sitting.wait(10**9)) == 2 + 5 * 2 * 2
    assert sitting.match.result.ending == "round_limit"


@pytest.mark.parametrize("options", [{}, RANKED])
def test_every_moment_can_be_put_into_words_that_fit_a_terminal(options):
    _, match, entries = begin(GAME, 6, options={"round_limit": 12, **options})
    for entry in entries:
        lines = frame_of(match, EVERYTHING, [entry]).log
        for seat in entry.waiting:
            view = match.position.views[seat]
            labels = [GAME.label(view, move) for move in match.offers(seat)]
            assert len(set(labels)) == len(labels)
            lines += labels + GAME.picture(view, seat).splitlines()
        assert all("{" not in (named := with_names(line, "ABCDEF")) and len(named) <= 80 for line in lines)
    assert GAME.picture(match.truth, EVERYTHING).startswith("The game is over.")


def test_a_finished_match_of_200_moves_packs_into_10_kb():
    setup, _, entries = played(GAME, 4, seed=1)
    assert len(entries) > 200
    assert len(zlib.compress(match_file.write(setup, entries))) < 10_000


def test_the_sensible_bot_beats_the_random_one():
    bots = ["sensible", "random"]
    outcomes = (simulate_match(rulebook("deep-scan"), {}, rotated(bots, i), "test", i) for i in range(20))
    assert summarise(outcomes, bots).wins_by_bot["sensible"] >= 16


@pytest.mark.parametrize("rival", ["CheapChips", "NeverScans"])
def test_in_ranked_play_scanning_beats_not_scanning(rival):
    bots = ["sensible", f"tests.games.deep_scan.strategies:{rival}"]
    matches = [simulate_match(rulebook("deep-scan"), RANKED, rotated(bots, i), "test", i) for i in range(24)]
    wins = summarise(matches, bots).wins_by_bot
    assert wins["sensible"] > wins[bots[1]]


@pytest.mark.parametrize("seats", range(2, 7))
def test_sensible_bots_collect_every_canister(seats):
    for seed in range(4):
        assert played(GAME, seats, seed=seed, bots=[SensibleBot()] * seats)[1].result.ending == "played_out"


def looked_into(canister, cubes):
    return public(DeepScanned(0, canister)), private(0, ContentsSeen(canister, cubes))


def choice_after(*events):
    scene = Scene(GAME, Options(), 2).given(
        sealed(CanistersFilled(("g",) * 18)),
        public(PlanetsLaid(((3, 5, 9),) * 9)),
        public(ShipPlaced(0, 4)),
        public(TurnStarted(0, 1)),
        *events,
    )
    return SensibleBot().choose(Turn(0, scene.view(0), scene.offers(0), True, False, Dice(b"bot")))


@pytest.mark.parametrize("planet", [1, 7])
def test_the_sensible_bot_heads_for_what_it_has_seen_to_be_rich(planet):
    seen = [told for canister in (2 * planet, 2 * planet + 1) for told in looked_into(canister, "www")]
    assert choice_after(*seen, public(TurnStarted(0, 2))) == MoveShip(planet)


def test_the_sensible_bot_keeps_the_better_canister():
    seen = private(0, ContentsSeen(8, "gb")), private(0, ContentsSeen(9, "wg"))
    assert choice_after(public(PairOpened(0, 1, 4)), *seen) == Keep(9)


@pytest.mark.parametrize(("seats", "options"), [(2, RANKED), (5, {})])
def test_an_imagined_world_fits_the_view_and_the_box(seats, options):
    _, match, entries = begin(GAME, seats, options=options, bots=[SensibleBot()] * seats)
    dice = Dice(b"imagine")
    for entry in entries:
        for seat in entry.waiting:
            view = match.position.views[seat]
            world = GAME.imagine(view, seat, dice)
            assert GAME.knows(world, seat) == GAME.knows(match.truth, seat)
            assert sorted("".join(world.cubes)) == sorted("".join(match.truth.cubes))
            assert sorted(world.counts) == sorted(match.truth.counts)
            assert len(cards_in_deck(world)) == world.deck_size
            moves = GAME.candidates(view, seat, dice)
            assert moves == GAME.candidates(world, seat, dice)
            assert set(moves) <= set(match.offers(seat))
            assert 0 <= GAME.features(world, seat)["progress"] <= 1
    expected = [GAME.features(match.truth, seat)["expected_score"] for seat in range(seats)]
    assert expected == list(match.result.scores)
