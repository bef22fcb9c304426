"""Single and double elimination. The bracket is replayed from the results each time it is asked for."""

from collections import defaultdict, deque
from collections.abc import Collection, Sequence
from dataclasses import replace

from farside.league.pairing.feasibility import require
from farside.league.pairing.model import Bracket, History, PairingError, Slot, Table, Tie, check_players
from farside.league.pairing.past_rounds import PastRounds
from farside.league.pairing.seats import balanced_order


def bracket_order(size: int) -> list[int]:
    """Seeds from top to bottom of a bracket whose size is a power of two: 1, 8, 4, 5, 2, 7, 3, 6."""
    order = [1]
    while len(order) < size:
        order = [seed for high in order for seed in (high, 2 * len(order) + 1 - high)]
    return order


def elimination(
    seeds: Sequence[str],
    results: History,
    *,
    double: bool = False,
    reset: bool = True,
    withdrawn: Collection[str] = (),
    forfeited: Collection[str] = (),
) -> Bracket:
    """The next round, or the final places.

    `results` has each finished round's tables in finishing order: [winner, loser]. Byes may be left in or
    out. `seeds` never changes: a player who leaves goes in `withdrawn`, and their opponents get walkovers.
    Two who are both in `forfeited` have both lost their last table, and are out. So a bracket can end with no
    first place. With `reset`, the grand final is played again if its loser had not lost before. Results that
    the bracket can't have led to raise PairingError.
    """
    check_players(seeds)
    require("single-elimination", len(seeds))
    ties = _draw(seeds, double)
    replay = _Replay(seeds, results, withdrawn, forfeited, ties)
    final = ties[-1]
    first = Tie(final.sides, final.round, final.label, None)
    second = Tie((first.loser, first.winner), final.round + 1, "Grand final reset", 2, optional=True)
    drawn = (*ties[:-1], first, second) if double and reset else tuple(ties)
    for number in range(1, final.round + 1):
        if tables := replay.play([tie for tie in ties if tie.round == number and tie is not final]):
            return replay.bracket(drawn, tables)
    if double and reset:
        if tables := replay.play([first]):
            return replay.bracket(drawn, tables)
        if first.winner.player == final.sides[0].player:
            replay.out(first.loser.player, final)
            return replay.bracket(drawn[:-1], [], first.winner.player)
        final = second
    tables = replay.play([final])
    return replay.bracket(drawn, tables, final.winner.player)


def _draw(seeds: Sequence[str], double: bool) -> list[Tie]:
    size = 1 << (len(seeds) - 1).bit_length()
    slots = [Slot(seeds[seed - 1] if seed <= len(seeds) else None) for seed in bracket_order(size)]
    ties: list[Tie] = []
    lower: list[Slot] = []
    number, lower_number, left = 0, 0, size

    def add(
        sides: Sequence[Slot], round_: int, label: str, place: int | None, lower: bool = False
    ) -> list[Tie]:
        added = [Tie((sides[i], sides[i + 1]), round_, label, place, lower) for i in range(0, len(sides), 2)]
        ties.extend(added)
        return added

    def add_lower(sides: Sequence[Slot]) -> list[Slot]:
        nonlocal lower_number, left
        lower_number, left = lower_number + 1, left - len(sides) // 2
        label = "Losers' final" if left == 2 else f"Losers' round {lower_number}"
        return [tie.winner for tie in add(sides, lower_number + 1, label, left + 1, lower=True)]

    while len(slots) > 1:
        number += 1
        if not double:
            names = {2: "Final", 4: "Semi-final", 8: "Quarter-final"}
            upper = add(slots, number, names.get(len(slots), f"Round of {len(slots)}"), len(slots) // 2 + 1)
        else:
            label = "Winners' final" if len(slots) == 2 else f"Winners' round {number}"
            upper = add(slots, number, label, None)
            dropped = [tie.loser for tie in upper]
            if lower:
                # Losers cross to the far side, by turns in two ways, so that rematches come late.
                half = len(dropped) // 2
                dropped = dropped[half:] + dropped[:half] if number % 2 else dropped[::-1]
                dropped = add_lower([slot for pair in zip(dropped, lower, strict=True) for slot in pair])
            lower = add_lower(dropped) if len(dropped) > 1 else dropped
        slots = [tie.winner for tie in upper]
    if double:
        add([slots[0], lower[0]], lower_number + 2, "Grand final", 2)
    return ties


class _Replay:
    def __init__(
        self,
        seeds: Sequence[str],
        results: History,
        withdrawn: Collection[str],
        forfeited: Collection[str],
        ties: Sequence[Tie],
    ) -> None:
        self._forfeited = set(forfeited)
        self._next = {id(slot): tie for tie in ties for slot in tie.sides}
        self._seed = {player: number for number, player in enumerate(seeds, 1)}
        self._withdrawn = set(withdrawn)
        self._unread: defaultdict[str, deque[Sequence[str]]] = defaultdict(deque)
        self._past = PastRounds([], 2)
        self._out: dict[str, Tie] = {}
        for tables in results:
            for table in tables:
                for player in table if len(table) > 1 else ():
                    self._unread[player].append(table)

    def play(self, ties: Sequence[Tie]) -> list[Table]:
        """Settles one round's ties. Gives its tables if any has yet to be played."""
        tables = [table for tie in ties if (table := self._settle(tie))]
        return tables if any(len(table.seats) == 2 for table in tables) else []

    def _settle(self, tie: Tie) -> Table | None:
        players = sorted(
            (slot.player for slot in tie.sides if slot.player is not None), key=self._seed.__getitem__
        )
        # Somebody who has left since was still here if they played a later table.
        here = [player for player in players if self._unread[player] or player not in self._withdrawn]
        if len(here) == 2:
            seats = balanced_order(here, self._past)
            if not any(self._unread[player] for player in here):
                return Table(seats, self._reason(tie, here), tie.label)
            self._past.add([seats])
            order = self._read(here)
            if all(player in self._forfeited and not self._unread[player] for player in here):
                self._nobody_advances(tie, order)
            else:
                self._advance(tie, order)
            return None
        if not here:
            self._nobody_advances(tie, players)
            return None
        self._advance(tie, here + [player for player in players if player not in here])
        if self._unread[here[0]]:
            return None
        why = "The opponent has withdrawn" if len(players) == 2 else "This slot of the bracket is empty"
        best = " Byes go to the best seeds." if len(players) == 1 and tie.round == 1 else ""
        return Table((here[0],), f"{why}, so seed {self._seed[here[0]]} advances.{best}", tie.label)

    def _read(self, players: list[str]) -> Sequence[str]:
        tables = [self._unread[player].popleft() for player in players if self._unread[player]]
        if len(tables) != 2 or any(sorted(table) != sorted(players) for table in tables):
            first, second = (self._seed[player] for player in players)
            raise PairingError(
                f"Seeds {first} and {second} should have met, but a later table was played instead."
            )
        return tables[0]

    def _advance(self, tie: Tie, order: Sequence[str]) -> None:
        tie.winner.player, tie.loser.player, *_ = (*order, None, None)
        tie.settled = True
        if tie.place:
            self.out(tie.loser.player, tie)

    def _nobody_advances(self, tie: Tie, players: Sequence[str]) -> None:
        """A losers' bracket has room for only one, so there they take the place that its next loser would."""
        tie.settled = True
        place = tie.place or self._next.get(id(tie.loser), tie).place
        for player in players:
            self.out(player, replace(tie, place=place))

    def out(self, player: str | None, tie: Tie) -> None:
        if player is not None:
            self._out[player] = tie

    def _reason(self, tie: Tie, players: list[str]) -> str:
        first, second = (self._seed[player] for player in players)
        if tie.round == 1:
            return f"The bracket pairs the best seeds with the lowest: seed {first} meets seed {second}."
        if tie.label == "Grand final reset":
            return "Both finalists have now lost once, so the grand final is played again."
        return f"Seeds {first} and {second} have come through neighbouring parts of the bracket."

    def bracket(self, ties: tuple[Tie, ...], tables: list[Table], champion: str | None = None) -> Bracket:
        if any(self._unread.values()):
            raise PairingError("The results hold a table that the bracket doesn't lead to.")
        places = {player: tie.place or 2 for player, tie in self._out.items()}
        reasons = {player: f"Went out in this round: {tie.label}." for player, tie in self._out.items()}
        if champion is not None:
            places[champion], reasons[champion] = 1, "Was the last player left in the bracket."
        return Bracket(tuple(tables), places, reasons, ties)
