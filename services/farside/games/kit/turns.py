"""Turn order. Play goes up through the seats and round again, and skips those who are `out`."""

from collections.abc import Container

from farside.games.kit.data import Seat


def seats_from(first: Seat, seats: int, out: Container[Seat] = ()) -> list[Seat]:
    """Once round the table, beginning with `first`."""
    return [seat % seats for seat in range(first, first + seats) if seat % seats not in out]


def next_seat(seat: Seat, seats: int, out: Container[Seat] = ()) -> Seat:
    """Who plays after `seat`, which may itself be out. With nobody else left, it is `seat` again."""
    for step in range(seat + 1, seat + seats):
        if step % seats not in out:
            return step % seats
    return seat


def next_in_round(seat: Seat, seats: int, out: Container[Seat] = (), first: Seat = 0) -> Seat | None:
    """Who plays after `seat` in a round that began with `first`. None if the round is over."""
    following = next_seat(seat, seats, out)
    return following if (following - first) % seats > (seat - first) % seats else None
