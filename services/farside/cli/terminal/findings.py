"""What `farside verify` has and hasn't shown, in sentences."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from farside.games.lab.receipt_check import Coverage
from farside.games.lab.verification import Verified
from farside.games.match_file import FileHeader
from farside.outcomes.names import with_names
from farside.text import listed

LINES_NAMED_MAX = 5
NAME_CHARS_MAX = 60


@dataclass
class Findings:
    shown: list[str] = field(default_factory=list)
    not_shown: list[str] = field(default_factory=list)


def names_in(header: FileHeader) -> list[str]:
    return [player.name[:NAME_CHARS_MAX] or f"Seat {seat}" for seat, player in enumerate(header.players)]


def findings_of(header: FileHeader, verified: Verified, *, seed_hash: bool, setup_hash: bool) -> Findings:
    """The two flags say which hashes the user gave."""
    found = Findings(["Every event follows from the seed and the moves, through to the result."])
    _add_setup(found, verified.seats, seed_hash, setup_hash)
    names = names_in(header)
    who = [f"{name} (seat {seat})" for seat, name in enumerate(names)]
    for coverage in verified.seats:
        _add_sent(found, coverage, who[coverage.seat])
        _add_shown(found, coverage, who[coverage.seat])
    others = sorted(set(range(len(header.players))) - {coverage.seat for coverage in verified.seats})
    if not verified.seats:
        found.not_shown.append(
            "Without a player's --receipt, this can't show that the moves were the real ones, "
            "that the match really ended this way, or that the players named made them."
        )
    elif others:
        found.not_shown.append(
            f"That the moves of {_listed([who[seat] for seat in others])} were their own, or that their "
            "secret moves are the ones that they made. Only their receipts can show that."
        )
    noted = {(seat, name[:NAME_CHARS_MAX]) for each in verified.seats for seat, name in enumerate(each.names)}
    found.not_shown += [
        f"That seat {seat} is {names[seat]!r}, who was {name!r} in play. The id is the same, "
        "and a player can be renamed, merged or deleted."
        for seat, name in sorted(noted)
        if name != header.players[seat].name[:NAME_CHARS_MAX]
    ]
    if header.ruling:
        ruling = with_names(header.ruling, names)
        found.not_shown.append(f"The file also gives a ruling, which can't be checked. {ruling}")
    elif any(coverage.ruled for coverage in verified.seats):
        found.not_shown.append("The director's ruling that was shown at the end. The file gives none.")
    found.not_shown.append(
        "That the host was fair. A host can still pick among seeds before the start, and read every secret."
    )
    return found


def _add_setup(found: Findings, seats: Sequence[Coverage], seed_hash: bool, setup_hash: bool) -> None:
    whole = "The game, its rules version, the options, the clock, who sat where and the seed"
    if seed_hash:
        found.shown.append(
            "The seed matches the hash you gave. "
            "If you saved that during play, the deal was fixed from then on."
        )
    if setup_hash:
        found.shown.append(f"{whole} match the set-up hash you gave.")
    if any(each.in_play for each in seats):
        found.shown.append(f"{whole} are those noted during play, so the deal was fixed from then on.")
    elif seats:
        found.not_shown.append(
            "That the set-up was fixed in advance. It was noted only once the match was over."
        )
    elif not setup_hash:
        what = "the options, the clock and the seats were" if seed_hash else "the deal and the set-up were"
        found.not_shown.append(f"That {what} fixed from the start. Give a --receipt, or the --setup-hash.")
    if seats and not any(each.published for each in seats):
        found.not_shown.append(
            "That the others were told the same set-up. The server published no hash of it."
        )


def _add_sent(found: Findings, seat: Coverage, who: str) -> None:
    sent = seat.moves - len(seat.unsent_lines)
    elsewhere = "The player used another device, or else someone else did it."
    if sent:
        found.shown.append(f"The moves of {who} are the ones that they sent: {sent} of {seat.moves}.")
    if seat.unsent_lines:
        lines = _counted("line", seat.unsent_lines)
        found.not_shown.append(f"That {who} made the moves at {lines}, which no receipt sent. {elsewhere}")
    if line := seat.unsent_resignation_line:
        found.not_shown.append(f"That {who} resigned, at line {line}. No receipt sent that. {elsewhere}")
    if seat.timeout_lines:
        found.not_shown.append(
            f"That the time of {who} really ran out, at {_counted('line', seat.timeout_lines)}, "
            "where the default move was played. Only the server keeps the time."
        )
    for number in seat.unanswered[:LINES_NAMED_MAX]:
        what = "resignation" if number is None else f"move number {number}"
        found.not_shown.append(
            f"What became of the {what} of {who}. It got no answer, and isn't in the file."
        )


def _add_shown(found: Findings, seat: Coverage, who: str) -> None:
    if seat.frames_told:
        views = f", and the views in {seat.frames_seen} of them" if seat.views_checked else ""
        found.shown.append(
            f"The file gives what {who} was shown: "
            f"the events of {seat.frames_told} of the {seat.frames} frames{views}."
        )
    if not seat.saw_end:
        found.not_shown.append(
            f"That the match really ended this way. The receipt of {who} stops before the end."
        )
    elif not seat.ruled:
        found.shown.append(f"The match ended as {who} was told.")
    if seat.saw_end and seat.frames_told < seat.frames:
        missed = seat.frames - seat.frames_told
        found.not_shown.append(
            f"What happened in the frames that {who} never got: {missed} of {seat.frames}."
        )
    if not seat.views_checked:
        found.not_shown.append(f"That the views of {who} were right. They had too many fields to note.")
    if not seat.words_agree:
        found.not_shown.append(
            f"That {who} was offered every legal move, and told of events in the right words. "
            "The offers or the log differ from this release's, as they may if the server ran another."
        )


def _counted(noun: str, numbers: Sequence[int]) -> str:
    """Such as "line 4", "lines 4 and 9" or "lines 1, 2, 3, 4, 5 and 6 more"."""
    return f"{noun}{'s' * (len(numbers) > 1)} {_listed(numbers)}"


def _listed(items: Sequence[object]) -> str:
    more = len(items) - LINES_NAMED_MAX
    return listed([*map(str, items[:LINES_NAMED_MAX]), *([f"{more} more"] if more > 0 else [])])
