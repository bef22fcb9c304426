"""Escape Pod One Launching as the kit sees it."""

from collections.abc import Sequence

from farside.games.escape_pod import offers, rules, state, wording
from farside.games.escape_pod.bot import SensibleBot
from farside.games.escape_pod.events import Event
from farside.games.escape_pod.evolve import evolve
from farside.games.escape_pod.moves import Move, MoveToPod, PickNext, ThrowObstacle
from farside.games.escape_pod.secrecy import SECRECY
from farside.games.escape_pod.state import Options, State, still_to_go
from farside.games.escape_pod.tutorial import TUTORIAL
from farside.games.kit import (
    PUBLIC,
    Dice,
    Game,
    Preset,
    Prompt,
    Seat,
    Stage,
    Twins,
    Viewer,
    bind,
    random_move,
    replace,
)


def _most_of_a_turn(stage: Stage, _twin: bool) -> None:
    stage.wait(rules.BETWEEN_TURNS_MS)
    stage.play(0, MoveToPod("Run!"))
    stage.wait(22_000)
    stage.play(1, ThrowObstacle("Stop!"))


class EscapePod(Game[Options, State, Move, Event]):
    id = "escape-pod"
    title = "Escape Pod One Launching"
    summary = "Four tanks of air, thirty hidden seconds, and one pod too few. Your crewmates want yours."
    credit = "Designed by Stephanie Bryant (CC BY)"
    min_players = 2
    max_players = state.SEATS_MAX
    real_time = True
    versions = (1, 2)
    bots = {"sensible": SensibleBot}
    presets = {
        "ranked": Preset(
            "Ranked",
            "There are as many ships as players, so each goes first once. The most escapes win.",
            {"everyone_starts": True},
        ),
        "frantic": Preset("Frantic", "Turns of 15 seconds.", {"seconds": 15, "rearm_ms": 1000}, variant=True),
        "stories": Preset(
            "Storytellers",
            "A minute a turn, and you type every obstacle.",
            {"seconds": 60, "typed_obstacles": True},
        ),
    }
    trials = (
        {},
        {"pods_leave_empty": True, "typed_obstacles": True},
        {"jitter_ms": 0, "rearm_ms": 0},
        {"everyone_starts": True, "seconds": 5},
    )
    web = "web"
    tutorial = TUTORIAL
    secrecy = SECRECY

    blank = bind(state.blank)
    start = bind(rules.set_up)
    evolve = evolve
    offer = bind(offers.offer)
    why_not = bind(offers.why_not)
    decide = bind(rules.decide)
    timers = bind(rules.timers)
    fire = bind(rules.fire)
    resign = bind(rules.resign)
    standing = bind(rules.standing)
    finale = bind(rules.finale)
    sentence = bind(wording.sentence)
    label = bind(wording.label)
    caption = bind(wording.caption)
    timer_label = bind(wording.timer_label)
    picture = bind(wording.picture)

    def waiting_for(self, public: State) -> dict[Seat, Prompt]:
        """A turn waits for nobody: the pod launches with or without its rider."""
        return {public.current: "pick"} if public.phase == "picking" else {}

    def default(self, view: State, seat: Seat, dice: Dice) -> Move:
        if view.phase == "picking":
            return PickNext(still_to_go(view)[0])
        return random_move(self.offer(view, seat), dice)

    def why_unrated(self, options: Options, seats: int) -> str | None:
        if seats < 3:
            return "With two players the second can force a tie, so the match isn't rated."
        if not options.everyone_starts:
            return "One ship is too much of a lottery, so a match is rated only if everyone starts once."
        return None

    def is_over(self, truth: State) -> bool:
        return truth.phase == "over"

    def knows(self, truth: State, viewer: Viewer) -> object:
        return replace(truth, deadline_ms=None)

    def twins(self) -> Sequence[Twins]:
        earliest, latest = {"first player": [0], "deadline/1": [0]}, {"deadline/1": [4_000]}
        name = "Nothing tells the earliest deadline from the latest"
        return [Twins(name, _most_of_a_turn, [0, 1, PUBLIC], dice=earliest, twin_dice=latest)]
