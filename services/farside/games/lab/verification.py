"""Decides a match file's commands again, and compares what comes of them with what the file says."""

import json
from collections.abc import Sequence
from typing import Any

import msgspec

from farside import outcomes
from farside.games.kit import BadOptions, Result
from farside.games.lab.difference import first_difference
from farside.games.lab.receipt_check import Coverage, SeatRecord, check_header
from farside.games.match_file import BadMatchFile, MatchFile, Uncheckable
from farside.games.referee import Entry, Match, Refused, Rulebook, set_up
from farside.games.referee.entry import AnyEntry
from farside.games.referee.rulebook import to_json
from farside.games.registry import UnknownGame, UnknownVersion, rulebook
from farside.receipts.receipt import Receipt

_COMMAND_FIELDS = ("at", "command", "seat", "number", "timer", "added_ms", "cause")


class AgainstRules(BadMatchFile):
    """The rules that are installed here don't give this line. Those that it was played under may have."""


class Verified(msgspec.Struct, frozen=True):
    title: str
    entries: int
    moves: int
    result: Result
    report: outcomes.Result
    """The result with its cause, in words."""
    seats: tuple[Coverage, ...] = ()
    """How much the receipts show, for each seat that has any."""


def verify(
    file: MatchFile,
    seed_hash: str | None = None,
    rules: Rulebook | None = None,
    *,
    setup_hash: str | None = None,
    receipts: Sequence[Receipt] = (),
) -> Verified:
    """Raises BadMatchFile at the first line that differs. `rules` stands in for the installed game."""
    _check_seed(file, seed_hash)
    _check_setup(file, setup_hash, receipts)
    match = _blank_match(file, rules)
    records = [SeatRecord(seat, match) for seat in sorted({receipt.seat for receipt in receipts})]
    number, entries, moves = file.header_line, 0, 0
    for number, stored in file.entries():
        if match.result:
            raise BadMatchFile("comes after the end of the match.", number)
        entry = _decide(match, stored, number, is_first=not entries)
        decided = msgspec.json.decode(to_json(entry))
        if "outcome" not in stored:
            decided.pop("outcome", None)  # The file is from before causes were kept.
        if found := first_difference(_without_wording(stored), _without_wording(decided)):
            message = (
                f"differs: at `{found.field}` the file has {found.one}, but the rules give {found.other}."
            )
            raise AgainstRules(message, number)
        for record in records:
            record.add(number, entry)
        entries += 1
        moves += entry.command == "move"
    if match.result is None or (report := match.report()) is None:
        raise BadMatchFile(f"is missing: the file stops at line {number}, before the match ends.", number + 1)
    seats = tuple(record.hold_against(receipts) for record in records)
    return Verified(match.game.title, entries, moves, match.result, report, seats)


def _without_wording(entry: dict[str, Any]) -> dict[str, Any]:
    """A game may reword its endings within a rules version."""
    if not isinstance(outcome := entry.get("outcome"), dict):
        return entry
    return entry | {"outcome": {k: v for k, v in outcome.items() if k not in ("detail", "tie_break")}}


def _check_seed(file: MatchFile, seed_hash: str | None) -> None:
    actual = file.header.setup.seed_hash
    if file.header.seed_hash.lower() != actual:
        raise BadMatchFile("has a seed that doesn't match its own seed_hash.", file.header_line)
    if seed_hash is not None and seed_hash.strip().lower() != actual:
        raise BadMatchFile(f"has a seed whose hash is {actual}, not the one you gave.", file.header_line)


def _check_setup(file: MatchFile, setup_hash: str | None, receipts: Sequence[Receipt]) -> None:
    try:
        actual = file.header.terms.hash
    except (UnicodeError, RecursionError, msgspec.MsgspecError) as error:
        raise BadMatchFile(f"isn't a valid header: {error}.", file.header_line) from None
    if setup_hash is not None and setup_hash.strip().lower() != actual:
        raise BadMatchFile(f"has a set-up whose hash is {actual}, not the one you gave.", file.header_line)
    for receipt in receipts:
        check_header(file, receipt)


def _blank_match(file: MatchFile, rules: Rulebook | None) -> Match:
    setup = file.header.setup
    try:
        rules = rules or rulebook(setup.game, setup.rules_version)
        # A server would have refused whatever this refuses.
        set_up(rules, setup.seats, bytes(32), setup.options, msgspec.to_builtins(setup.clock))
        return Match.blank(rules, setup)
    except (UnknownGame, UnknownVersion, BadOptions, UnicodeError) as error:
        raise Uncheckable(f"names a match that can't be played here. {error}", file.header_line) from None


def _decide(match: Match, stored: dict[str, Any], number: int, *, is_first: bool) -> AnyEntry:
    try:
        command: AnyEntry = msgspec.convert({k: stored[k] for k in _COMMAND_FIELDS if k in stored}, Entry)
        if command.command == "move":
            command.move = match.rules.moves.decode(json.dumps(stored.get("move")))
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise AgainstRules(f"isn't an entry of {match.game.title}: {error}.", number) from None
    if is_first != (command.command == "start"):
        raise BadMatchFile("should start the match." if is_first else "starts the match again.", number)
    try:
        return match.start() if is_first else _carry_out(match, command)
    except Refused as refusal:
        why = _reason(match, command, refusal)
        raise AgainstRules(f"has a {command.command} that the rules refuse. {why}", number) from None
    except Exception as error:
        raise Uncheckable(f"can't be decided: the game raised {error!r}.", number) from error


def _reason(match: Match, command: AnyEntry, refusal: Refused) -> str:
    """The referee words these refusals for the player who moved, and a file's reader is someone else."""
    match refusal.code, command.seat:
        case "conflict", int(seat):
            return f"It is number {command.number}, but seat {seat} was at {match.position.numbers[seat]}."
        case "not_your_turn", int(seat):
            return f"Seat {seat} had no move to make."
        case "illegal_move", int(seat):
            return f"Seat {seat} wasn't offered {to_json(command.move).decode():.200}."
        case "too_many", int(seat):
            return f"Seat {seat} had made as many such moves as are allowed."
    return str(refusal)


def _carry_out(match: Match, command: AnyEntry) -> AnyEntry:
    at, seat = command.at, command.seat
    if expired := next(match.expire(at), None):
        if expired.command != command.command:
            raise Refused("skipped", f"A {expired.command} was due first, at {expired.at} ms.")
        return expired
    match command.command:
        case "move" if seat is not None and command.number is not None:
            return match.play(seat, command.number, command.move, at)
        case "resign" if seat is not None:
            return match.resign(seat, at, command.cause)
        case "ready" if seat is not None:
            return match.ready(seat, at)
        case "call_off":
            return match.call_off(at, command.cause)
        case "pause":
            return match.pause(at)
        case "unpause":
            return match.unpause(at)
        case "add_time":
            return match.add_time(seat, command.added_ms, at)
        case "timer" | "timeout":
            raise Refused("early", f"Nothing had run out by {at} ms.")
    raise Refused("incomplete", "Its seat or its move number is missing.")
