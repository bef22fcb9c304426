"""Names are put in only when something is shown, since no event's stream holds one."""

from collections.abc import Iterable, Mapping

from farside.league.events.machine.state import State
from farside.v1 import event_types_pb2 as pb
from farside.v1.table_pb2 import Player


class Named:
    """An event, with a Player for each of its people."""

    def __init__(self, state: State, players: Mapping[str, Player]) -> None:
        self.state = state
        self._players = players
        self._people = len(state.people)

    @property
    def is_complete(self) -> bool:
        """False once the event has taken in someone whose name isn't here."""
        return self._people == len(self.state.people)

    def player(self, player_id: str) -> Player:
        return self._players[player_id]

    def name(self, number: int) -> str:
        entrant = self.state.entrant(number)
        name = self._players[entrant.player_id].name
        return f"{name} {number}" if entrant.is_hosted_bot else name

    def names(self, numbers: Iterable[int]) -> str:
        return listed([self.name(number) for number in numbers])

    def entrant(self, number: int) -> pb.Entrant:
        entrant = self.state.entrant(number)
        shown = pb.Entrant(
            entrant=number,
            player=self._players[entrant.player_id],
            status=entrant.status,
            checked_in=entrant.checked_in,
            rating=entrant.rating,
        )
        shown.player.name = self.name(number)
        return shown


def listed(words: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def duration(ms: float) -> str:
    unit_ms, unit = next(
        (each for each in ((86_400_000, "day"), (3_600_000, "hour"), (60_000, "minute")) if ms >= each[0]),
        (1_000, "second"),
    )
    count = round(ms / unit_ms, 1)
    return f"{count:g} {unit}{'' if count == 1 else 's'}"
