import pytest

from farside.games.hubble import events as e
from farside.games.hubble.lattice import ENTRIES, SITES, START_CELL, around, links, place_of
from farside.games.hubble.layout import random_layout, read_layout
from farside.games.hubble.moves import PickFirstStep, Vote
from farside.games.hubble.pieces import CHARACTERS, DECKS, TILES, read_drawing
from farside.games.hubble.sliders import Sliders
from farside.games.hubble.state import Options, is_yellow
from farside.games.kit import EVERYTHING, PUBLIC, BadOptions, Dice, public
from farside.games.kit.testing import Scene
from farside.games.referee import Rulebook, set_up
from tests.games.hubble.tables import GAME, STAR_DRAWING, kinds, steps

RING = "###/#@#/.##"


def started(seats, dice=None, layout=RING, **options):
    scene = Scene(GAME, Options(layout=layout, **options), seats, dice)
    scene.start()
    return scene


def reached(first, neighbours):
    found = [first]
    for each in found:
        found += [other for other in neighbours(each) if other not in found]
    return set(found)


@pytest.mark.parametrize("tile", TILES, ids=lambda tile: tile.name)
def test_a_tile_has_an_entry_on_every_side_and_all_its_dots_are_connected(tile):
    dots = {site for site in range(len(SITES)) if tile.dots[site] in "o*"}
    assert dots >= set(ENTRIES.values())
    assert reached(min(dots), links(tile.paths).__getitem__) == dots
    assert "*" in tile.dots
    assert tile.text.endswith(".")


def test_there_are_enough_pieces_and_no_two_are_alike():
    assert len({tile.name for tile in TILES}) == len({tile.paths for tile in TILES}) == len(TILES) >= 19
    for cards, fewest in ((DECKS["event"], 24), (DECKS["discovery"], 24), (CHARACTERS, 6)):
        assert len({card.title for card in cards}) == len(cards) >= fewest
        assert all(card.text and (card.health or card.funds or card.science) for card in cards)
    assert all(min(card.health, card.funds, card.science) >= 0 for card in CHARACTERS)


def test_a_drawing_is_read_as_dots_and_paths():
    dots, paths = read_drawing(STAR_DRAWING.strip("\n"))
    assert (dots, paths) == ("o.o.oo.oo*oo.oo.o.o", "ae cf ef ej fj hi ij jk jo jn kl nq os")


@pytest.mark.parametrize("hexes", [1, 2, 8, 19])
def test_a_random_layout_is_one_shape_that_touches_the_start(hexes):
    layouts = {random_layout(hexes, Dice(bytes([seed]))) for seed in range(20)}
    assert len(layouts) > 1
    for cells in layouts:
        assert len(set(cells) - {START_CELL}) == hexes
        assert reached(cells[0], lambda cell, cells=cells: set(around(cell)) & set(cells)) == set(cells)
        assert set(around(START_CELL)) & set(cells)


@pytest.mark.parametrize("layout", [".#/@#/.#", " . #\r\n@ #\r\n. #\r\n", "\ufeff.#/\n@#/\n.#/"])
def test_a_layout_is_read_row_by_row_however_it_is_typed(layout):
    assert read_layout(layout) == ((1, -1), (2, 0), (1, 1))


def test_a_layout_sets_the_number_of_tiles():
    assert len(started(1, layout="@###").truth.tiles) == 3


@pytest.mark.parametrize(
    ("seats", "options", "reason"),
    [
        (1, {"mode": "competitive"}, "Rivals need 2 to 6 players"),
        (7, {}, "takes 1 to 6 players"),
        (2, {"mode": "solo"}, "solo"),
        (2, {"hexes": 0}, ">= 1"),
        (2, {"hexes": 20}, "<= 19"),
        (2, {"round_limit": 0}, ">= 1"),
        (2, {"layout": "@##.##"}, "in 2 pieces"),
        (2, {"layout": "#@#"}, "in 2 pieces"),
        (2, {"layout": "@.##"}, "No tile of the layout touches the start dot"),
        (2, {"layout": "###"}, "needs one start dot .* has 0"),
        (2, {"layout": "@#@"}, "needs one start dot .* has 2"),
        (2, {"layout": "@"}, "needs 1 to 19 tiles, and has 0"),
        (2, {"layout": "@" + "#" * 20}, "needs 1 to 19 tiles, and has 20"),
        (2, {"layout": "@#/#\x1b"}, r"Row 2 of the layout has '\\x1b'"),
        (2, {"layout": "@#" + "." * 1000}, "length <= 1000"),
        (2, {"layout": "@###", "hexes": 5}, "has 3 tiles, not 5"),
    ],
)
def test_impossible_options_are_refused_with_the_reason(seats, options, reason):
    with pytest.raises(BadOptions, match=reason):
        set_up(Rulebook(GAME), seats, bytes(32), options)


@pytest.mark.parametrize(("mode", "telescopes"), [("cooperative", 1), ("competitive", 3)])
def test_the_deal(mode, telescopes):
    truth = started(3, layout="", mode=mode).truth
    assert [telescope.sliders for telescope in truth.telescopes] == [Sliders(75, 50, 25)] * telescopes
    assert (len(set(truth.tiles) & set(TILES)), truth.turned) == (8, ())
    assert len(set(truth.characters) & set(CHARACTERS)) == 3


@pytest.mark.parametrize(
    ("mode", "viewer", "seen"),
    [
        ("competitive", 1, [False, True]),
        ("competitive", PUBLIC, [False, False]),
        ("cooperative", 1, [True, True]),
        ("cooperative", PUBLIC, [False, False]),
    ],
)
def test_a_character_is_known_to_its_holder_or_the_team_and_a_face_down_tile_to_nobody(mode, viewer, seen):
    scene = started(2, mode=mode)
    assert [card is not None for card in scene.view(viewer).characters] == seen
    assert not any(scene.view(viewer).tiles)
    assert not any(is_yellow(scene.view(EVERYTHING), dot) for dot in range(7 * len(SITES)))


@pytest.mark.parametrize(
    ("rolls", "rollers", "lowest", "highest"),
    [
        ([3, 1, 5], [(0, 1, 2)], 1, 2),
        ([2, 2, 5, 6, 1], [(0, 1, 2), (0, 1)], 1, 2),
        ([6, 1, 6, 4, 4, 1, 2], [(0, 1, 2), (0, 2), (0, 2)], 1, 2),
        ([4, 4, 4, 6, 3, 1], [(0, 1, 2), (0, 1, 2)], 2, 0),
    ],
)
def test_the_lowest_roll_starts_and_the_highest_picks_the_first_step(rolls, rollers, lowest, highest):
    scene = started(3, {"start": [roll - 1 for roll in rolls]}, mode="competitive")
    assert [told.event.seats for told in scene.history if isinstance(told.event, e.StartRolled)] == rollers
    assert list(GAME.waiting_for(scene.view(PUBLIC))) == [highest]
    way = scene.truth.ways[3]
    assert scene.play(highest, PickFirstStep(way))[1] == public(e.TurnStarted(lowest, 1))
    assert steps(scene) == {way}


@pytest.mark.parametrize(("votes", "winner"), [([2], 2), ([0, 1, 1], 1), ([4, 1], 4), ([3, 1, 1, 3], 3)])
def test_the_team_votes_and_the_first_player_breaks_a_tie(votes, winner):
    scene = started(len(votes))
    ways = scene.truth.ways
    assert len({place_of(way) for way in ways}) == 6
    for seat, vote in enumerate(votes):
        scene.play(seat, Vote(ways[vote]))
    assert (scene.truth.turn, steps(scene)) == (0, {ways[winner]})


def test_the_first_player_picks_in_a_tie_between_others_votes():
    scene = started(5)
    ways = scene.truth.ways
    events = [scene.play(seat, Vote(ways[vote])) for seat, vote in enumerate([0, 1, 1, 2, 2])]
    assert events[-1][-1] == public(e.PickOpened(0, ways[1:3]))


def test_a_vote_doesnt_wait_for_a_resigner():
    scene = started(2)
    scene.play(1, Vote(scene.truth.ways[2]))
    assert public(e.TurnStarted(1, 1)) in scene.resign(0)


def test_with_one_way_to_go_nobody_is_asked():
    assert e.VoteOpened not in kinds(started(2, layout="@###").history)


@pytest.mark.parametrize(
    ("rolls", "science"),
    [
        ([0, 5], [25, 30]),
        ([5, 0], [30, 25]),
        ([5, 0, 3], [30, 25, 25]),
        ([5, 3, 3, 0], [25, 30, 30, 25]),
        ([5, 3, 0, 3, 3], [30, 30, 25, 25, 25]),
    ],
)
def test_the_later_half_of_the_turn_order_gets_the_head_start(rolls, science):
    view = started(len(rolls), {"start": rolls}, mode="competitive", head_start=5).view(PUBLIC)
    assert [telescope.sliders.science for telescope in view.telescopes] == science


def test_a_team_gets_no_head_start():
    assert started(2, head_start=5).truth.telescopes[0].sliders == Sliders()
    assert GAME.normal_options(Options(head_start=5), 2) == Options()
