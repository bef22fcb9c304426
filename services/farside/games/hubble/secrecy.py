"""What the rule book keeps secret, and what each move reveals. The leak check holds the rules to this."""

from collections.abc import Iterable

from farside.games.hubble import moves as m
from farside.games.hubble.lattice import START, Place, place_of
from farside.games.hubble.state import State, is_team
from farside.games.kit import PUBLIC, Facts, Seat, Secrecy, Secret, Table, Viewer, public


def reveals(table: Table[State], seat: Seat, move: m.Move | str) -> Facts:
    match move:
        case m.Step(dot) if dot != START:
            yield public({"the tile that is entered": table.truth.tiles[place_of(dot)]})
        case m.PlayCharacter():
            yield public({"the card": table.truth.characters[seat]})


def who_sees_tile(truth: State, place: Place) -> Iterable[Viewer]:
    return [PUBLIC] if place in truth.turned else []


def who_sees_character(truth: State, seat: Seat) -> Iterable[Viewer]:
    return [PUBLIC] if truth.played[seat] else range(len(truth.played)) if is_team(truth) else [seat]


SECRECY = Secrecy(
    Secret("face-down tiles", "tiles[*]", dice=["tile"], known_to=who_sees_tile),
    Secret("characters", "characters[seat]", dice=["character"], known_to=who_sees_character),
    reveals=reveals,
)
