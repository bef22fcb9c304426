"""Escape Pod One Launching as the kit sees it."""

from collections.abc import Sequence
from types import MappingProxyType

from farside.games.escape_pod import offers, rules, state, wording
from farside.games.escape_pod.bot import SensibleBot
from farside.games.escape_pod.events import Event
from farside.games.escape_pod.evolve import evolve
from farside.games.escape_pod.moves import Move, MoveToPod, PickNext, ThrowObstacle
from farside.games.escape_pod.state import Options, State, still_to_go
from farside.games.kit import (
    PUBLIC,
    Dice,
    Finale,
    Game,
    Preset,
    Prompt,
    Result,
    Seat,
    Stage,
    Twins,
    Viewer,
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
    bots = MappingProxyType({"sensible": SensibleBot})
    presets = MappingProxyType(
        {
            "frantic": Preset("Frantic", "Turns of 15 seconds.", {"seconds": 15, "rearm_ms": 1000}),
            "stories": Preset(
                "Storytellers",
                "A minute a turn, and you type every obstacle.",
                {"seconds": 60, "typed_obstacles": True},
            ),
        }
    )
    trials = ({}, {"pods_leave_empty": True, "typed_obstacles": True}, {"jitter_ms": 0, "rearm_ms": 0})
    web = "web"

    blank = staticmethod(state.blank)
    start = staticmethod(rules.set_up)
    evolve = evolve
    offer = staticmethod(offers.offer)
    why_not = staticmethod(offers.why_not)
    decide = staticmethod(rules.decide)
    timers = staticmethod(rules.timers)
    fire = staticmethod(rules.fire)
    resign = staticmethod(rules.resign)
    standing = staticmethod(rules.standing)
    sentence = staticmethod(wording.sentence)
    label = staticmethod(wording.label)
    caption = staticmethod(wording.caption)
    timer_label = staticmethod(wording.timer_label)
    picture = staticmethod(wording.picture)

    def waiting_for(self, public: State) -> dict[Seat, Prompt]:
        """A turn waits for nobody: the pod launches with or without its rider."""
        return {public.current: "pick"} if public.phase == "picking" else {}

    def default(self, view: State, seat: Seat, dice: Dice) -> Move:
        if view.phase == "picking":
            return PickNext(still_to_go(view)[0])
        return random_move(self.offer(view, seat), dice)

    def why_unrated(self, options: Options, seats: int) -> str | None:
        return "With two players the second can force a tie, so the match isn't rated." if seats < 3 else None

    def is_over(self, truth: State) -> bool:
        return truth.phase == "over"

    def finale(self, truth: State, result: Result) -> Finale:
        # A rule that differs between versions is bound as a method, which has the match's version.
        return rules.finale(truth, self.version)

    def knows(self, truth: State, viewer: Viewer) -> object:
        return replace(truth, deadline_ms=None)

    def twins(self) -> Sequence[Twins]:
        earliest, latest = {"first player": [0], "deadline/1": [0]}, {"deadline/1": [4_000]}
        name = "Nothing tells the earliest deadline from the latest"
        return [Twins(name, _most_of_a_turn, [0, 1, PUBLIC], dice=earliest, twin_dice=latest)]
