"""Which viewer a caller may be. Pure: this is the table of viewers in docs/architecture.md."""

from typing import NamedTuple

from farside.runtime.refusals import Refusal
from farside.runtime.viewers import EVERYTHING, PUBLIC, people_among
from farside.v1 import table_pb2


class Seats(NamedTuple):
    """Who is at a table. Once the match has started, none of this changes."""

    players: tuple[str, ...]
    casters: tuple[str, ...]
    private: bool
    invited: tuple[str, ...] = ()
    ready_check: tuple[int, ...] = ()

    @classmethod
    def of(cls, match: table_pb2.Match) -> "Seats":
        return cls(
            tuple(player.player_id for player in match.players),
            tuple(caster.player_id for caster in match.casters),
            match.private,
            tuple(player.player_id for player in match.invited),
            tuple(match.ready_check_seats),
        )

    def seat_of(self, player_id: str) -> int:
        if player_id not in self.players:
            raise Refusal("forbidden", "You have no seat in this match.")
        return self.players.index(player_id)

    def admits(self, player_id: str) -> bool:
        return not self.private or player_id in (*self.players, *self.casters, *self.invited)

    def check_admits(self, player_id: str) -> None:
        if not self.admits(player_id):
            raise Refusal("forbidden", "This match is private.")


def live_viewer(seats: Seats, player_id: str, *, closed: bool) -> int:
    """A player is only ever their own seat, whatever other role they have."""
    if player_id in seats.players:
        return seats.players.index(player_id)
    seats.check_admits(player_id)
    if closed:
        raise Refusal("forbidden", "This table shares its deal with others, and is closed until they finish.")
    return EVERYTHING if player_id in seats.casters else PUBLIC


def seat_for_hints(match: table_pb2.Match, player_id: str) -> int:
    seats = Seats.of(match)
    seat, sides = seats.seat_of(player_id), match.sides or range(len(seats.players))
    if match.rated or match.event_id:
        raise Refusal("forbidden", "There are no hints in events or in rated play.")
    rivals = [each for each, side in zip(seats.players, sides, strict=True) if side != sides[seat]]
    if people_among(rivals) and not match.cooperative:
        raise Refusal("forbidden", "There are hints only where all but your partners are hosted bots.")
    return seat


def as_seen_by(match: table_pb2.Match, player_id: str, now_ms: int) -> table_pb2.Match:
    """Takes out what the reader may not know yet. It changes the message in place."""
    if player_id not in (seats := Seats.of(match)).players:
        if not (match.open_table or (match.challenge and player_id in seats.invited)):
            match.invitation = ""
        in_delay = match.delay_s and (
            match.status == "held" or now_ms < match.finished_ms + match.delay_s * 1000
        )
        if match.status != "waiting" and (match.closed or in_delay):
            match.status, match.finished_ms, match.held_reason = "running", 0, ""
            match.ClearField("result")
    return match


def casts_now(match: table_pb2.Match, player_id: str, now_ms: int) -> bool:
    """Whether the reader is a caster of a match that, as far as they may know, is still going."""
    return (
        live_viewer(Seats.of(match), player_id, closed=False) == EVERYTHING
        and not match.closed
        and as_seen_by(match, player_id, now_ms).status in ("running", "held")
    )


def check_replayable(match: table_pb2.Match, player_id: str, now_ms: int) -> None:
    Seats.of(match).check_admits(player_id)
    if match.closed:
        raise Refusal(
            "forbidden", "This table shares its deal with others, and has no replay until they finish."
        )
    if as_seen_by(match, player_id, now_ms).status != "finished":
        raise Refusal("not_finished", "The match isn't over yet, so its secrets are still secret.")


def check_analysable(match: table_pb2.Match, player_id: str, now_ms: int) -> None:
    """Unlike the replay, it waits out the delay for the players too."""
    check_replayable(match, player_id, now_ms)
    if as_seen_by(match, "", now_ms).status != "finished":
        raise Refusal("not_finished", "The analysis opens once the match's delay is over.")


def is_open_to_all(match: table_pb2.Match, now_ms: int) -> bool:
    """Whether anyone may replay it. Once that is so, it stays so."""
    delay_is_out = not match.delay_s or now_ms >= match.finished_ms + match.delay_s * 1000
    return match.status == "finished" and delay_is_out and not match.private and not match.closed


def replay_viewer(name: str, seats: int) -> int:
    viewers = {"": PUBLIC, "public": PUBLIC, "everything": EVERYTHING} | {
        str(seat): seat for seat in range(seats)
    }
    if name not in viewers:
        raise Refusal(
            "bad_request", f"viewer must be a seat from 0 to {seats - 1}, 'public' or 'everything'."
        )
    return viewers[name]
