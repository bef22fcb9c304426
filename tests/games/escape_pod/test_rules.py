import pytest

from farside.games.escape_pod import EscapePod
from farside.games.escape_pod import events as e
from farside.games.escape_pod import moves as m
from farside.games.escape_pod.rules import BETWEEN_SHIPS_MS, BETWEEN_TURNS_MS, PICK_MS
from farside.games.escape_pod.state import Options
from farside.games.kit import EVERYTHING, PUBLIC, BadOptions, is_offered, public, replace, with_names
from farside.games.lab.check import check
from farside.games.referee import Refused, frame_of
from tests.support.playthroughs import played
from tests.support.toy_games import RecordedMatch

GAME = EscapePod()
MOVE, GET_IN, LAUNCH = m.MoveToPod("Go"), m.GetIn("In"), m.LaunchEarly("Off")
OBSTACLE, OVERCOME = m.ThrowObstacle("Stop"), m.Overcome("Through")
REARM_MS, WHOLE_TURN_MS = 1_500, 32_000


class Ship(RecordedMatch):
    """At the start of the first turn. `first` is the runner, then `second` and `third` to the left."""

    def __init__(self, seats=3, game=GAME, **options):
        super().__init__(game, seats, options=options)
        self.now = 0
        self.pass_time(BETWEEN_TURNS_MS)
        self.first, self.second, self.third = ((self.truth.current + step) % seats for step in range(3))

    @property
    def truth(self):
        return self.match.truth

    def pass_time(self, ms):
        self.now += ms
        self.wait(self.now)

    def do(self, command, *arguments, at=0):
        return super().do(command, *arguments, at=self.now)

    def act(self, seat, *moves):
        for move in moves:
            self.play(seat, move)
            self.pass_time(REARM_MS)

    def wait_for_launch(self):
        self.pass_time(self.match.position.timers["launch"] - self.now)

    def wait_for_wreck(self):
        while self.truth.phase not in ("wrecked", "over"):
            self.pass_time(min(self.match.position.timers.values()) - self.now)

    def board_next(self):
        self.wait_for_wreck()
        self.pass_time(BETWEEN_SHIPS_MS + BETWEEN_TURNS_MS)

    def refusal(self, seat, move):
        before = self.truth
        with pytest.raises(Refused) as raised:
            self.play(seat, move)
        assert self.truth == before
        return str(raised.value)


def test_move_get_in_and_wait_escapes_with_two_tanks():
    ship = Ship()
    ship.act(ship.first, MOVE, GET_IN)
    ship.wait_for_launch()
    assert (ship.truth.fates[ship.first], ship.truth.tanks[ship.first], ship.truth.tokens) == (
        "escaped",
        2,
        1,
    )


def test_an_obstacle_that_stands_at_the_launch_kills_even_inside_and_no_token_goes():
    ship = Ship()
    ship.act(ship.first, MOVE, GET_IN)
    ship.act(ship.third, OBSTACLE)
    ship.wait_for_launch()
    assert ship.entries[-1].events == (
        public(e.Launched(ship.first, 1, False)),
        public(e.TurnAnnounced(ship.second)),
    )
    assert (ship.truth.fates[ship.first], ship.truth.tokens, ship.truth.obstacles) == ("dead", 2, ())


@pytest.mark.parametrize(
    ("steps", "death"), [((), "corridor"), ((MOVE,), "at_pod"), ((MOVE, GET_IN), "blocked")]
)
def test_the_view_says_what_killed_a_runner(steps, death):
    ship = Ship()
    ship.act(ship.first, *steps)
    ship.act(ship.third, OBSTACLE)
    ship.wait_for_launch()
    assert (ship.truth.deaths[ship.first], ship.truth.deaths[ship.second]) == (death, None)


def test_an_early_launch_escapes_with_no_tanks_and_a_later_obstacle_costs_nothing():
    ship = Ship()
    ship.act(ship.first, MOVE, GET_IN)
    ship.act(ship.second, OBSTACLE)
    ship.act(ship.first, OVERCOME, LAUNCH)
    assert (ship.truth.fates[ship.first], ship.truth.tanks[ship.first]) == ("escaped", 0)
    assert ship.refusal(ship.third, OBSTACLE) == "Nobody can act between turns."


def test_one_hand_holds_one_tank_and_offers_return_by_themselves():
    ship = Ship()
    ship.play(ship.first, MOVE)
    ship.pass_time(200)
    assert ship.refusal(ship.first, GET_IN) == "You are still picking up your next tank."
    ship.pass_time(REARM_MS - 200)
    assert ship.entries[-1].events == (public(e.Rearmed(ship.first)),)
    ship.play(ship.first, GET_IN)


def test_when_the_first_two_of_three_escape_the_third_dies_with_no_turn():
    ship = Ship()
    ship.act(ship.first, MOVE, GET_IN, LAUNCH)
    ship.play(ship.first, m.PickNext(ship.third))
    ship.pass_time(BETWEEN_TURNS_MS)
    ship.act(ship.third, MOVE, GET_IN, LAUNCH)
    assert ship.entries[-1].events[-1] == public(e.ShipDestroyed((ship.second,)))
    assert [ship.match.result.ranks[seat] for seat in (ship.first, ship.second, ship.third)] == [1, 3, 1]
    assert ship.match.result.rated


def test_obstacles_add_up_and_block_the_way_but_not_sabotage():
    ship = Ship()
    ship.act(ship.second, OBSTACLE, OBSTACLE)
    ship.act(ship.first, OVERCOME, m.DestroyTank(ship.third, "Hiss"))
    assert ship.refusal(ship.first, MOVE) == "An obstacle is in your way."
    ship.act(ship.first, OVERCOME, MOVE)
    assert [ship.truth.tanks[seat] for seat in (ship.first, ship.second, ship.third)] == [0, 2, 3]
    assert ship.refusal(ship.first, GET_IN) == "You have no tanks left."


def test_getting_in_needs_moving_and_launching_from_outside_is_fatal():
    ship = Ship()
    assert ship.refusal(ship.first, GET_IN) == "Move to the pod first."
    assert "no obstacle" in ship.refusal(ship.first, OVERCOME)
    assert "on your own turn" in ship.refusal(ship.first, OBSTACLE)
    assert "another player" in ship.refusal(ship.first, m.DestroyTank(ship.first, "Mine"))
    assert "only throw an obstacle" in ship.refusal(ship.second, MOVE)
    ship.act(ship.first, MOVE, LAUNCH)
    assert ship.truth.fates[ship.first] == "dead"


@pytest.mark.parametrize(("moves", "fate"), [([LAUNCH], "dead"), ([MOVE, GET_IN, LAUNCH], "escaped")])
def test_the_dead_and_the_escaped_throw_obstacles_and_only_the_living_lose_tanks(moves, fate):
    ship = Ship()
    ship.act(ship.first, *moves)
    ship.pass_time(PICK_MS + BETWEEN_TURNS_MS)
    assert (ship.truth.current, ship.truth.phase, ship.truth.fates[ship.first]) == (ship.second, "turn", fate)
    assert is_offered(m.DestroyTank(ship.first, "Hiss"), ship.match.offers(ship.second)) == (
        fate == "escaped"
    )
    ship.play(ship.first, OBSTACLE)


def test_an_escaper_picks_for_nothing_or_passes_left_after_15_seconds():
    ship = Ship(4)
    ship.act(ship.first, MOVE, GET_IN)
    ship.play(ship.first, LAUNCH)
    ship.pass_time(PICK_MS - 1)
    assert "Only an escaper picks" in ship.refusal(ship.first, m.PickNext(ship.first))
    assert "Only an escaper picks" in ship.refusal(ship.second, m.PickNext(ship.third))
    ship.pass_time(1)
    assert ship.entries[-1].events == (public(e.TurnAnnounced(ship.second)),)
    assert (ship.now, ship.truth.tanks[ship.first]) == (3_000 + 2 * REARM_MS + 15_000, 1)


def test_a_pause_doesnt_count_against_the_turn():
    ship = Ship(jitter_ms=0, seconds=10)
    ship.pass_time(9_000)
    ship.do("pause")
    ship.pass_time(60_000)
    ship.do("unpause")
    ship.pass_time(999)
    assert ship.truth.phase == "turn"
    ship.pass_time(1)
    assert ship.truth.fates[ship.first] == "dead"


def test_if_all_die_they_tie_and_two_players_are_never_rated():
    ship = Ship(2)
    ship.pass_time(3 * WHOLE_TURN_MS)
    assert (ship.match.result.ranks, ship.match.result.scores, ship.match.result.rated) == (
        (1, 1),
        (0, 0),
        False,
    )


def test_pods_can_leave_empty():
    ship = Ship(pods_leave_empty=True)
    ship.pass_time(3 * WHOLE_TURN_MS)
    assert ship.entries[-1].events[-1] == public(e.ShipDestroyed((ship.third,)))


def test_typed_obstacles_have_no_stock_lines():
    ship = Ship(typed_obstacles=True)
    assert [offer.fields["words"].stock for offer in ship.match.offers(ship.second)] == [()]


def test_narration_is_one_line_of_plain_text():
    ship = Ship()
    for words in ("", " ", "a" * 141, "two\nlines", "\x1b[2J"):
        assert "1 to 140" in ship.refusal(ship.first, m.MoveToPod(words))
    ship.play(ship.first, m.MoveToPod("{0} <b>" + "a" * 133))
    (line,) = frame_of(ship.match, PUBLIC, ship.entries[-1:]).log
    assert with_names(line, "XXX") == f'X moves to the pod: "{{0}} <b>{"a" * 133}"'


def test_the_deadline_is_within_the_jitter_and_only_the_truth_has_it():
    deadlines = {
        told.event.ms
        for seed in range(20)
        for entry in played(GAME, 3, seed=seed)[2]
        for told in entry.events
        if isinstance(told.event, e.DeadlineSet)
    }
    assert 28_000 <= min(deadlines) < 29_000 < 31_000 < max(deadlines) <= 32_000
    ship = Ship(jitter_ms=0)
    assert [frame_of(ship.match, viewer, []).timers for viewer in (EVERYTHING, PUBLIC, 0)] == [
        {"launch": 30_000},
        {},
        {},
    ]
    with pytest.raises(BadOptions, match="less than the turn"):
        Ship(seconds=2)


def test_a_resignation_passes_the_turn_on_and_the_others_finish():
    ship = Ship(4)
    ship.do("resign", ship.first)
    ship.pass_time(BETWEEN_TURNS_MS)
    ship.act(ship.second, MOVE, GET_IN, LAUNCH)
    ship.do("resign", ship.third)
    ship.pass_time(2 * WHOLE_TURN_MS)
    assert [ship.match.result.ranks[(ship.first + step) % 4] for step in range(4)] == [4, 1, 3, 2]


class DeadlineOnAClock(EscapePod):
    def timers(self, state):
        return super().timers(
            replace(state, deadline_ms=state.deadline_ms or 1) if state.phase == "turn" else state
        )


class DeadlineToldToTheRunner(EscapePod):
    def fire(self, table, timer):
        for told in super().fire(table, timer):
            yield replace(told, to=(table.truth.current,)) if told.to == "sealed" else told


@pytest.mark.parametrize("only", ["leaks", "twins"])
@pytest.mark.parametrize(
    ("game", "field"), [(DeadlineOnAClock, "timers"), (DeadlineToldToTheRunner, "events")]
)
def test_a_planted_leak_of_the_deadline_is_caught(game, field, only):
    assert check(game(), only=[only]).failure(only).field.startswith(field)


@pytest.mark.parametrize(("version", "winners"), [(1, 3), (2, 0)])
def test_the_dead_dont_win_when_the_only_escaper_resigns(version, winners):
    ship = Ship(4, EscapePod(version))
    ship.act(ship.first, MOVE, GET_IN, LAUNCH)
    ship.do("resign", ship.first)
    ship.pass_time(4 * (BETWEEN_TURNS_MS + WHOLE_TURN_MS))

    result = ship.match.report()
    assert (len(result.winners), result.headline == "Nobody wins") == (winners, not winners)
    assert result.lines[ship.first] == "resigned; escaped"
    assert sorted(result.ranks) == [1, 1, 1, 4]


def test_everyone_starts_one_fresh_ship_and_the_most_escapes_win():
    ship = Ship(everyone_starts=True)
    for number, starter in enumerate((ship.first, ship.second, ship.third), 1):
        truth = ship.truth
        assert (truth.ship, truth.current, truth.pod, truth.tokens) == (number, starter, 1, 2)
        assert (truth.tanks, truth.fates) == ((4,) * 3, ("aboard",) * 3)
        if starter != ship.third:
            ship.act(starter, MOVE, GET_IN, LAUNCH)
        if starter == ship.first:
            ship.play(starter, m.PickNext(ship.second))
            ship.pass_time(BETWEEN_TURNS_MS)
            ship.act(ship.second, MOVE, GET_IN, LAUNCH)
        ship.board_next()

    result, order = ship.match.report(), (ship.first, ship.second, ship.third)
    assert [ship.match.result.scores[seat] for seat in order] == [1, 2, 0]
    assert [result.lines[seat] for seat in order] == ["1 escape", "2 escapes", "0 escapes"]
    assert list(result.winners) == [ship.second]


def test_nobody_wins_if_nobody_escapes_from_any_ship():
    ship = Ship(everyone_starts=True)
    for _ in range(3):
        ship.board_next()
    assert ship.match.report().headline == "Nobody wins"


@pytest.mark.parametrize("between_ships", [False, True])
def test_a_resigner_starts_no_ship_and_has_no_tank_or_pod_on_the_next(between_ships):
    ship = Ship(4, everyone_starts=True)
    if between_ships:
        ship.wait_for_wreck()
        assert ship.refusal(ship.third, OBSTACLE) == "Nobody can act between turns."
    ship.do("resign", ship.second)
    ship.board_next()

    truth = ship.truth
    assert (truth.ship, truth.current, len(truth.to_start), truth.tokens) == (2, ship.third, 1, 2)
    assert (truth.tanks[ship.second], truth.deaths[ship.second]) == (0, "resigned")


@pytest.mark.parametrize(("seats", "winners"), [(2, 1), (3, 0)])
def test_the_match_ends_when_the_last_starter_resigns_between_ships(seats, winners):
    ship = Ship(seats, everyone_starts=True)
    for _ in range(seats - 2):
        ship.board_next()
    ship.wait_for_wreck()
    ship.do("resign", ship.truth.to_start[0])
    assert len(ship.match.report().winners) == winners


@pytest.mark.parametrize("seats", range(2, 9))
def test_a_match_is_rated_only_if_three_or_more_each_start_once(seats):
    assert GAME.why_unrated(Options(), seats)
    assert (GAME.why_unrated(Options(everyone_starts=True), seats) is None) == (seats > 2)
