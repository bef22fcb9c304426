"""A match as PettingZoo's cycle of agents."""

from collections import deque
from collections.abc import Iterable, Mapping
from random import Random
from typing import Any

import msgspec
import numpy as np
from gymnasium.spaces import Box, Dict, Discrete
from pettingzoo import AECEnv  # type: ignore[import-untyped]
from pettingzoo.utils.wrappers import OrderEnforcingWrapper  # type: ignore[import-untyped]

from farside.games.analysis.value import shares_of
from farside.games.env.actions import Actions, Draft
from farside.games.env.observations import MAGNITUDE_MAX, vector_of
from farside.games.kit import PUBLIC, Seat, with_names
from farside.games.offline import OfflineMatch, Refused
from farside.games.registry import rulebook

Observation = dict[str, Any]


def env(game: str, seats: int | None = None, **settings: Any) -> AECEnv[str, Observation, int]:
    """A GameEnv that also says so when it is used before `reset`."""
    return OrderEnforcingWrapper(GameEnv(game, seats, **settings))


class GameEnv(AECEnv[str, Observation, int]):  # type: ignore[misc]
    """Agent `seat_N` plays seat N. Raises UnknownGame or BadOptions."""

    def __init__(
        self,
        game: str,
        seats: int | None = None,
        *,
        preset: str = "standard",
        options: Mapping[str, Any] | None = None,
        observation_size: int = 4096,
        numbers: int = 512,
        tick_ms: int = 1000,
        steps_max: int = 50_000,
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        if min(observation_size, numbers, tick_ms, steps_max) < 1:
            raise ValueError("observation_size, numbers, tick_ms and steps_max must each be 1 or more.")
        if render_mode not in (None, "ansi"):
            raise ValueError(f"render_mode is 'ansi' or None, not {render_mode!r:.40}.")
        self.metadata = {"name": game, "render_modes": ["ansi"], "is_parallelizable": False}
        self.render_mode, self._preset, self._options = render_mode, preset, options
        self._size, self._tick_ms, self._steps_max = observation_size, tick_ms, steps_max
        self.match = OfflineMatch(game, seats, preset=preset, options=options)
        self._game, self._actions = rulebook(game).game, Actions(rulebook(game), numbers)
        self._random = Random()
        self.action_names = self._actions.names
        self.possible_agents = [f"seat_{seat}" for seat in range(self.match.seats)]
        count = len(self.action_names)
        self.action_spaces = {agent: Discrete(count) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: Dict(
                observation=Box(-MAGNITUDE_MAX, MAGNITUDE_MAX, (observation_size,), np.float32),
                action_mask=Box(0, 1, (count,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """The game's options are fixed when the environment is made, so `options` is ignored."""
        if seed is not None:
            self._random.seed(int(seed))
        deal, seats = self._random.getrandbits(128), self.match.seats
        self.match = OfflineMatch(self._game.id, seats, seed=deal, preset=self._preset, options=self._options)
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.agent_selection, self._steps = self.agents[0], 0
        self._to_ask: deque[Seat] = deque()
        self._go_on(range(seats))

    def observe(self, agent: str) -> Observation:
        seat, match = self.possible_agents.index(agent), self.match
        draft = self._draft if agent == self.agent_selection else None
        seen = {
            "seat": seat,
            "view": msgspec.to_builtins(match.view(seat)),
            "awaited": seat in match.waiting_for,
            "seconds": {timer: ms // 1000 for timer, ms in match.timers(seat).items()},
            "picked": {f"{index} {part}": True for index, part in enumerate(draft.picked if draft else ())},
        }
        mask = np.zeros(len(self.action_names), np.int8)
        mask[list(draft.legal) if draft else []] = 1
        return {"observation": vector_of(seen, self._size), "action_mask": mask}

    def step(self, action: int | None) -> None:
        agent, draft = self.agent_selection, self._draft
        if draft is None:
            self._was_dead_step(action)
            return
        # In a list, because an array can be compared but not hashed.
        if action is None or action not in list(draft.legal):
            fault = f"Action {action!r:.40} is masked out, or isn't a whole number."
            raise Refused("illegal_move", f"{fault} {agent} may take: {draft.legal}.")
        self._steps += 1
        draft.take(int(action))
        if not draft.is_whole and self._steps < self._steps_max:
            self.infos[agent] = {"actions": draft.legal}
            return
        seat = self.possible_agents.index(agent)
        self._go_on(() if draft.move is None else self.match.play(seat, draft.move))

    def render(self) -> str | None:
        """The table as a spectator sees it."""
        return with_names(self._game.picture(self.match.public_view, PUBLIC), self.possible_agents)

    def close(self) -> None:
        pass

    def _go_on(self, told: Iterable[Seat]) -> None:
        self._draft: Draft | None = None
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        seat = self._next_seat(told)
        if result := self.match.result:
            self.rewards = dict(zip(self.agents, shares_of(result), strict=True))
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        elif seat is None:
            self.truncations = dict.fromkeys(self.agents, True)
        else:
            may_pass = self._game.real_time or seat not in self.match.waiting_for
            self._draft = Draft(self._actions, self.match.offers(seat), may_pass=may_pass)
            self.agent_selection = self.agents[seat]
            self.infos[self.agent_selection] = {"actions": self._draft.legal}

    def _next_seat(self, told: Iterable[Seat]) -> Seat | None:
        """A seat with offers is asked when it has news, as a hosted bot is. In real time, at each tick."""
        match, to_ask = self.match, self._to_ask
        if not self._game.real_time:
            to_ask.extend(seat for seat in (*told, *match.waiting_for) if seat not in to_ask)
        while not match.result and self._steps < self._steps_max:
            while to_ask:
                if match.offers(seat := to_ask.popleft()):
                    return seat
            self._steps += 1
            match.wait(self._tick_ms)
            to_ask.extend(self._random.sample(range(match.seats), match.seats))
        return None
