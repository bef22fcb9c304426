"""Names are put in only when something is shown, since no tournament's stream holds one."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from typing import Any, TypeVar, cast

from farside.league.tournaments.machine import arena, claims, stages, stamps, team_ranking
from farside.league.tournaments.machine.round_state import Round, RoundTable, Stage
from farside.league.tournaments.machine.state import State
from farside.runtime.viewers import BOT_PREFIX
from farside.text import is_found, isolated, name_key
from farside.v1 import event_types_pb2 as pb
from farside.v1.table_pb2 import Player

SUGGESTED_MAX = 5
REMEMBERED_MAX = 50_000

V = TypeVar("V")


class NamedState:
    """A tournament, with a Player for each of its people."""

    def __init__(self, state: State, players: Mapping[str, Player]) -> None:
        self.state = state
        self._players = players
        self._people = len(state.people)
        self._revision = state.revision
        self._known: dict[Hashable, Any] = {}
        self._lasting: dict[Hashable, tuple[object, Any]] = {}

    def once(self, key: Hashable, work_out: Callable[[], V]) -> V:
        """It is kept until the next change that can be seen. It is shared, and so must not be changed."""
        if self._revision != self.state.revision or len(self._known) > REMEMBERED_MAX:
            self._revision, self._known = self.state.revision, {}
        if (value := self._known.get(key)) is None:
            value = self._known[key] = work_out()
        return value

    def lasting(self, key: Hashable, basis: object, work_out: Callable[[], V]) -> V:
        """As `once`, but kept from revision to revision while `basis`, all that it depends on, is equal."""
        if (kept := self._lasting.get(key)) is None or kept[0] != basis:
            kept = self._lasting[key] = basis, work_out()
        return cast(V, kept[1])

    def found(self, search: str) -> set[int]:
        """The entrants whose names hold the search, as they are now or were in a finished stage."""
        return {number for number, name in self.once("holders", self._holders) if is_found(search, name)}

    def _holders(self) -> list[tuple[int, str]]:
        state = self.state
        holders = {(each.number, each.player_id) for each in state.entrants}
        holders.update((e, each.player_id) for stage in state.stages for e, each in stage.occupants.items())
        return [
            (number, self._full_name(number, who, stages.second_player(state, None, number)))
            for number, who in holders
        ]

    @property
    def is_complete(self) -> bool:
        """False once the tournament has taken in someone whose name isn't here."""
        return self._people == len(self.state.people)

    def is_like(self, other: "NamedState") -> bool:
        """Whether the names were read at one revision of the players. A rename makes a new mapping."""
        return self._players is other._players

    def player(self, player_id: str) -> Player:
        return self._players[player_id]

    def person(self, player_id: str) -> str:
        """A player's name, to set in a sentence."""
        return isolated(self._players[player_id].name)

    def name(self, number: int, player_id: str = "", second: str | None = None) -> str:
        """An entrant's name, to set in a sentence. `player_id` and `second` once had the place."""
        second = stages.second_player(self.state, None, number) if second is None else second
        name = self._full_name(number, player_id or self.state.entrant(number).player_id, second)
        return isolated(name) + (f" (no. {number})" if self._is_shared(name) else "")

    def name_at(self, table: RoundTable, number: int) -> str:
        return self.name(number, table.players.get(number, ""), self._second_at(table, number))

    def _second_at(self, table: RoundTable, number: int) -> str | None:
        return table.players.get(self.state.entrant(number).partner)

    def name_in(self, stage: Stage, number: int) -> str:
        first = stages.occupant(self.state, stage, number).player_id
        return self.name(number, first, stages.second_player(self.state, stage, number))

    def listed_as(self, name: str) -> list[int]:
        """The entrants of that name whose places can be asked for."""
        return self.once("claimable", self._claimable).get(name_key(name), [])

    def perhaps_listed_as(self, name: str) -> list[int]:
        """The same, or failing that the first few who have it as one word of their name."""
        by_word = self.once("claimable by word", self._claimable_by_word)
        return self.listed_as(name) or by_word.get(name_key(name), [])[:SUGGESTED_MAX]

    def _claimable_by_word(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for key, numbers in self.once("claimable", self._claimable).items():
            for word in set(key.split()):
                found.setdefault(word, []).extend(numbers)
        return {word: sorted(numbers) for word, numbers in found.items()}

    def _claimable(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for entrant in map(self.state.by_player.get, self.state.invited):
            if entrant and claims.is_claimable(self.state, entrant):
                found.setdefault(name_key(self._players[entrant.player_id].name), []).append(entrant.number)
        return {key: sorted(numbers) for key, numbers in found.items()}

    def _is_shared(self, name: str) -> bool:
        return name.casefold() in self.once("shared names", self._shared_names)

    def _shared_names(self) -> set[str]:
        uses = Counter(self._players[each].name.casefold() for each in self.state.by_player)
        return {name for name, count in uses.items() if count > 1}

    def _plain_name(self, number: int, player_id: str) -> str:
        name = self._players[player_id].name
        return f"{name} {number}" if player_id.startswith(BOT_PREFIX) else name

    def _full_name(self, number: int, player_id: str, second: str) -> str:
        name = self._plain_name(number, player_id)
        return (
            f"{name} & {self._plain_name(self.state.entrant(number).partner or number, second)}"
            if second
            else name
        )

    def entrant_at(self, played: Round, table: RoundTable, number: int) -> pb.Entrant:
        """As they sat at a table."""
        if not table.players:
            return self.entrant(number)
        stage = self.state.stage(played.stage)
        return self._shown(number, table.players[number], stage, self._second_at(table, number))

    def entrant_in(self, stage: Stage, number: int) -> pb.Entrant:
        """As they stand in a stage's standings."""
        return self._shown(number, stages.occupant(self.state, stage, number).player_id, stage)

    def entrant(self, number: int) -> pb.Entrant:
        return self._shown(number, self.state.entrant(number).player_id, None)

    def person_entered(self, number: int) -> pb.Entrant:
        """One player of a pair by themselves, as on their personal link."""
        shown = self._described(number, self.state.entrant(number).player_id, None, "")
        shown.status = self.state.place(self.state.entrant(number)).status
        return shown

    def _shown(
        self, number: int, player_id: str, stage: Stage | None, second: str | None = None
    ) -> pb.Entrant:
        if second is None:
            second = stages.second_player(self.state, stage, number) if self.state.settings.pairs else ""
        # In a running stage they are as they are now, and one description serves for both.
        if stage and not (stage.finished_ms or stage.disqualified or self.state.entrant(number).disqualified):
            stage = None
        key = "entrant", number, player_id, second, stage and stage.number
        return self.once(key, lambda: self._described(number, player_id, stage, second))

    def _described(self, number: int, player_id: str, stage: Stage | None, second: str) -> pb.Entrant:
        entrant = self.state.entrant(number)
        fixed = stage.occupants.get(number) if stage and stage.finished_ms else None
        status = fixed.status if fixed else entrant.status
        disqualified = number in stage.disqualified if stage else entrant.disqualified
        shown = pb.Entrant(
            entrant=number,
            player=self._players[player_id],
            status="withdrawn" if disqualified else status,
            checked_in=entrant.checked_in,
            rating=entrant.rating,
            disqualified=disqualified,
            replaced=player_id != entrant.player_id,
        )
        shown.paused = bool(entrant.paused) and arena.is_on(self.state) and not (stage and stage.finished_ms)
        shown.player.name = self._full_name(number, player_id, second)
        for member, who in (
            zip(self.state.members(entrant), (player_id, second), strict=False) if second else ()
        ):
            left, stamp = member.absence == "left", stamps.of_entrant(member)
            shown.pair.add(entrant=member.number, player=self._players[who], left=left, stamp=stamp)
        if self.state.settings.teams:
            shown.team = self.state.teams.name(team_ranking.team_of(self.state, stage, number))
        shown.stamp = stamps.of_entrant(entrant)
        shown.shares_name = self._is_shared(shown.player.name)
        return shown


def duration(ms: float) -> str:
    unit_ms, unit = next(
        (each for each in ((86_400_000, "day"), (3_600_000, "hour"), (60_000, "minute")) if ms >= each[0]),
        (1_000, "second"),
    )
    count = round(ms / unit_ms, 1)
    return f"{count:g} {unit}{'' if count == 1 else 's'}"
