import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openskill.models import BradleyTerryFull

from farside.league.ratings.model import TAU, AllRatings, RatingModel
from farside.store.league.old_results import Standing
from farside.store.league.results import Finished, Published, Ruled, TableResult


def outcome(players, ranks=None, **fields):
    ranks = ranks or range(1, len(players) + 1)
    return TableResult(
        **{"game": "g", "players": tuple(players), "ranks": tuple(ranks), "rated": True, **fields}
    )


def ruled(match_id, new):
    return Ruled(ruling_id="r", match_id=match_id, kind="corrected" if new else "voided", outcome=new)


def histories(*records, ratings=None):
    ratings = ratings or AllRatings()
    for record in records:
        ratings.take(record)
        while not ratings.settle(2):
            pass
    return ratings.games["g"].histories if "g" in ratings.games else {}


def test_a_first_win_is_as_openskill_gives_it():
    # BradleyTerryFull of openskill 6.2.0, with its defaults.
    after = histories(Finished("m", outcome("ab")))
    assert after["a"][0][-2:] == pytest.approx((27.6353894931, 8.0659014135), abs=1e-8)
    assert after["b"][0].mu == pytest.approx(22.3646105069, abs=1e-8)


# From BradleyTerryFull().rate of openskill 6.2.0. In a game's order of seats: player, rank, mu and sigma.
FOUR_SEATS = [
    [
        ("a", 2, 27.6353894931, 7.5015677736),
        ("b", 4, 17.0938315206, 7.5015677736),
        ("c", 1, 32.9061684794, 7.5015677736),
        ("d", 3, 22.3646105069, 7.5015677736),
    ],
    [
        ("e", 1, 32.0052771572, 7.4615648124),
        ("f", 3, 18.5102384059, 7.4615648124),
        ("d", 3, 17.7891211849, 6.8793827558),
        ("b", 2, 21.2515688682, 6.9135665741),
    ],
]
# From BradleyTerryFull(tau=0).rate.
SIX_SEATS_WITHOUT_DRIFT = [
    [
        ("p7", 6, 11.8238430826, 6.8908767886),
        ("p2", 1, 38.1761569174, 6.8908767886),
        ("p6", 2, 32.9056941504, 6.8908767886),
        ("p3", 3, 27.6352313835, 6.8908767886),
        ("p8", 4, 22.3647686165, 6.8908767886),
        ("p5", 5, 17.0943058496, 6.8908767886),
    ],
    [
        ("p5", 2, 27.4770217043, 6.1899930918),
        ("p6", 3, 31.800241591, 6.1165154846),
        ("p1", 5, 14.80040243, 6.776305511),
        ("p8", 1, 34.5657662694, 6.0875473786),
        ("p2", 4, 30.6462992016, 6.2378400838),
        ("p4", 5, 14.80040243, 6.776305511),
    ],
]
TWO_SEATS_WITHOUT_DRIFT = [
    [("a", 1, 27.6352313835, 8.0655063163), ("b", 2, 22.3647686165, 8.0655063163)],
    [("b", 1, 22.6171696229, 7.824035397), ("c", 1, 24.7305579843, 8.0577169588)],
    [("b", 2, 20.4045182275, 7.5926145824), ("c", 1, 27.0773543053, 7.7970179059)],
]


@pytest.mark.parametrize(
    ("tau", "games"), [(25 / 300, FOUR_SEATS), (0, TWO_SEATS_WITHOUT_DRIFT), (0, SIX_SEATS_WITHOUT_DRIFT)]
)
def test_ties_and_ratings_carried_from_game_to_game_are_as_openskill_gives_them(tau, games):
    ratings = AllRatings(tau)
    for number, seats in enumerate(games):
        players, ranks, *_ = zip(*seats, strict=True)
        after = histories(Finished(str(number), outcome(players, ranks)), ratings=ratings)
        for player, _, *rating in seats:
            assert after[player][-1][-2:] == pytest.approx(rating, abs=1e-8)


@st.composite
def outcomes(draw):
    players = draw(st.lists(st.sampled_from("abcde"), min_size=2, unique=True))
    return outcome(players, [draw(st.integers(1, 3)) for _ in players])


@settings(max_examples=50, deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(st.integers(0, 5), st.none() | outcomes()), max_size=6),
    st.lists(outcomes(), min_size=6, max_size=6),
)
def test_after_any_rulings_it_is_as_if_the_matches_had_ended_so(rulings, played):
    final = dict(enumerate(played)) | dict(rulings)
    records = [Finished(str(n), each) for n, each in enumerate(played)] + [
        ruled(str(n), new) for n, new in rulings
    ]
    assert histories(*records) == histories(*(Finished(str(n), each) for n, each in final.items() if each))


def test_a_ruling_outranks_a_later_result():
    assert histories(ruled("m", None), Finished("m", outcome("ab"))) == {}
    assert histories(ruled("m", outcome("ba")), Finished("m", outcome("ab"))) == histories(
        Finished("m", outcome("ba"))
    )


def test_a_withheld_result_moves_no_rating_until_it_is_published():
    withheld = [Finished("m", outcome("ab"), withheld_until_ms=1), ruled("m", outcome("ba"))]
    assert histories(*withheld) == {}
    assert histories(*withheld, Published("m")) == histories(Finished("m", outcome("ba")))


def test_hosted_bots_unrated_and_cooperative_matches_move_no_rating():
    ratings = AllRatings()
    uncounted = [
        outcome("ab", rated=False),
        outcome(["a", "bot:random"]),
        outcome("ab", (1, 1), won=True, scores=(9, 9)),
    ]
    assert histories(*(Finished(str(n), each) for n, each in enumerate(uncounted)), ratings=ratings) == {}
    assert list(ratings.high_scores["g"]) == ["2"]
    assert (
        histories(Finished("m", outcome(["a", "bot:random", "b"])))["a"]
        == histories(Finished("m", outcome("ab")))["a"]
    )


def test_provisional_players_come_after_the_established():
    ratings = AllRatings()
    histories(
        *(Finished(str(n), outcome("ab")) for n in range(10)),
        Finished("last", outcome("cd")),
        ratings=ratings,
    )
    game = ratings.games["g"]
    assert [(player, game.is_provisional(player)) for player in game.order()] == [
        ("a", False),
        ("b", False),
        ("c", True),
        ("d", True),
    ]


def test_sides_are_rated_as_openskills_teams():
    before = [Standing(3, mu, sigma) for mu, sigma in ((30, 2), (22, 4), (20, 8), (27, 3))]
    model = BradleyTerryFull(tau=TAU)
    (a, c), (b, d) = model.rate(
        [[model.rating(*before[s][1:]) for s in side] for side in ((0, 2), (1, 3))], ranks=[2, 1]
    )

    after = RatingModel().rate(before, (3, 1, 3, 1), (0, 1, 0, 1))

    assert after == [Standing(4, each.mu, each.sigma) for each in (a, b, c, d)]
