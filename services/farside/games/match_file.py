"""The match file: JSON Lines, with a header and then every entry. This is a stored format: only add to it."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any

import msgspec
from msgspec import Struct

from farside.games.referee import Setup
from farside.games.referee.entry import AnyEntry
from farside.games.referee.rulebook import to_json
from farside.receipts.terms import Terms, clock_terms

FORMAT = 1
FILE_BYTES_MAX = 64 * 2**20

# Not str.splitlines, which also breaks at characters that a JSON string may hold.
_LINE = re.compile(r"([^\r\n]*)(?:\r*\n|\r|\Z)")


class BadMatchFile(Exception):
    """The message is a sentence for whoever gave us the file."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message if line is None else f"Line {line} {message}")
        self.line = line


class Uncheckable(BadMatchFile):
    """It can't be checked here, or with this receipt, which doesn't show that it was changed."""


class FilePlayer(Struct, frozen=True):
    player_id: str = ""
    name: str = ""
    bot: bool | str | None = False


class FileHeader(Struct, frozen=True, omit_defaults=True):
    """Unknown fields are ignored, so that a later release can add some."""

    format: int
    match_id: str
    setup: Setup
    seed_hash: str
    players: tuple[FilePlayer, ...]
    created_ms: int
    ruling: str = ""
    """What a director has made of the match, in words. The entries are the match as it was played."""

    @property
    def terms(self) -> Terms:
        setup = self.setup
        return Terms(
            self.match_id,
            self.created_ms,
            setup.game,
            setup.rules_version,
            setup.options,
            clock_terms(msgspec.to_builtins(setup.clock)),
            tuple(player.player_id for player in self.players),
            setup.unready,
            setup.seed_hash,
        )


class MatchFile(Struct, frozen=True):
    header: FileHeader
    header_line: int
    text: str

    def entries(self) -> Iterator[tuple[int, dict[str, Any]]]:
        """Each entry as plain JSON values, with its line number. Raises BadMatchFile."""
        for number, line in _lines(self.text):
            if number > self.header_line:
                yield number, _read_object(number, line)


def write(
    setup: Setup,
    entries: Iterable[AnyEntry],
    *,
    match_id: str = "offline",
    players: Sequence[FilePlayer] = (),
    created_ms: int = 0,
) -> bytes:
    seated = tuple(players) or tuple(FilePlayer(name=f"Seat {seat}") for seat in range(setup.seats))
    header = FileHeader(FORMAT, match_id, setup, setup.seed_hash, seated, created_ms)
    return b"".join(to_json(line) + b"\n" for line in (header, *entries))


def read(stream: IO[bytes]) -> MatchFile:
    """Read a file however an editor or a shell has saved it. Raises BadMatchFile."""
    data = stream.read(FILE_BYTES_MAX + 1)
    if len(data) > FILE_BYTES_MAX:
        raise BadMatchFile(f"The file is over {FILE_BYTES_MAX // 2**20} MiB, the most that a match may take.")
    try:
        text = data.decode(json.detect_encoding(data)).lstrip("\ufeff").removesuffix("\x1a")
    except UnicodeDecodeError as error:
        message = f"The file isn't text in UTF-8 or UTF-16 (see byte {error.start}). Export the match again."
        raise BadMatchFile(message) from None
    for number, line in _lines(text):
        return MatchFile(_read_header(number, line), number, text)
    raise BadMatchFile("The file is empty.")


def _lines(text: str) -> Iterator[tuple[int, str]]:
    for number, found in enumerate(_LINE.finditer(text), 1):
        if line := found[1].strip():
            yield number, line


def _read_header(number: int, line: str) -> FileHeader:
    fields = _read_object(number, line)
    if "farside_receipt" in fields:
        raise BadMatchFile("This is a receipt, not a match file. `farside export MATCH` gives the match's.")
    version = fields.get("format")
    if type(version) is not int or version < 1:
        raise BadMatchFile("isn't the header of a match file: it has no format number.", number)
    if version > FORMAT:
        raise BadMatchFile(
            f"gives format {version}, but this release reads {FORMAT}. Upgrade Farside.", number
        )
    try:
        header = msgspec.convert(fields, FileHeader)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise BadMatchFile(f"isn't a valid header: {error}.", number) from None
    if len(header.players) != header.setup.seats:
        raise BadMatchFile(f"names {len(header.players)} players for {header.setup.seats} seats.", number)
    return header


def _read_object(number: int, line: str) -> dict[str, Any]:
    try:
        value = _decode(line)
    except json.JSONDecodeError as error:
        message = f"isn't one whole JSON value (see column {error.colno}). A match file has one on each line."
        raise BadMatchFile(message, number) from None
    except RecursionError:
        raise BadMatchFile("is nested too deeply.", number) from None
    except ValueError as error:
        raise BadMatchFile(f"can't be read: {error}.", number) from None
    if not isinstance(value, dict):
        raise BadMatchFile("isn't a JSON object.", number)
    return value


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    # Readers disagree on which of two values counts, so such a file could show one match and verify another.
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise ValueError("an object gives the same key twice")
    return fields


def _number(digits: str) -> float:
    """In JSON, 1.0 and 1 are the same value, and some tools write the first for the second."""
    value = float(digits)
    return int(value) if value.is_integer() else value


_decode = json.JSONDecoder(object_pairs_hook=_without_repeats, parse_float=_number).decode
