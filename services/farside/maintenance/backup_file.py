"""The backup file. It names no Redis version, so it goes into any Redis, Valkey or cluster.

This is a stored format: only add to it. Inside gzip come one line of JSON, then each piece as a 4-byte
length and MessagePack, then a length of 0. The archive's records, if there are any, follow in the same way.
gzip's own checksum covers all of it.
"""

import gzip
import zlib
from collections.abc import Iterable, Iterator
from itertools import takewhile
from pathlib import Path
from typing import IO, cast

import msgspec

from farside.store.archive import Record
from farside.store.connection import FORMAT_VERSION
from farside.store.dump import Piece

MAGIC = "farside-backup"
HEADER_BYTES_MAX = 1_000
PIECE_BYTES_MAX = 256 * 2**20


class BadBackup(Exception):
    pass


class BackupHeader(msgspec.Struct):
    file: str
    format: int
    made_ms: int


_read_piece = msgspec.msgpack.Decoder(Piece).decode
_read_record = msgspec.msgpack.Decoder(Record).decode


def write(file: IO[bytes], made_ms: int, pieces: Iterable[Piece], records: Iterable[Record] = ()) -> None:
    with gzip.GzipFile("", "wb", 6, file, mtime=0) as packed:
        packed.write(msgspec.json.encode(BackupHeader(MAGIC, FORMAT_VERSION, made_ms)) + b"\n")
        for part in (pieces, records):
            for body in map(msgspec.msgpack.encode, part):
                packed.write(len(body).to_bytes(4) + body)
            packed.write(bytes(4))


def pieces(path: Path) -> Iterator[Piece]:
    """It stops where the records begin."""
    return cast(Iterator[Piece], takewhile(lambda each: isinstance(each, Piece), read(path)))


def read(path: Path) -> Iterator[Piece | Record]:
    """Only its end shows that the file was whole."""
    try:
        with path.open("rb") as file, gzip.GzipFile(fileobj=file) as packed:
            _check_header(packed, path)
            yield from map(_read_piece, _part(packed))
            if packed.peek(1):
                yield from map(_read_record, _part(packed))
            if packed.read(1):
                raise EOFError
    except (gzip.BadGzipFile, EOFError, zlib.error, msgspec.DecodeError, UnicodeError):
        raise BadBackup(f"The backup {path} is damaged or cut short.") from None
    except OSError as error:
        raise BadBackup(f"Can't read {path}: {error.strerror}.") from None


def _part(packed: gzip.GzipFile) -> Iterator[bytes]:
    while size := int.from_bytes(_exactly(packed, 4)):
        if size > PIECE_BYTES_MAX:
            raise EOFError
        yield _exactly(packed, size)


def _check_header(packed: gzip.GzipFile, path: Path) -> None:
    try:
        header = msgspec.json.decode(packed.readline(HEADER_BYTES_MAX), type=BackupHeader)
    except (gzip.BadGzipFile, msgspec.DecodeError, UnicodeError):
        header = None
    if header is None or header.file != MAGIC:
        raise BadBackup(f"{path} isn't a file that `farside backup` made.")
    if header.format > FORMAT_VERSION:
        raise BadBackup(
            f"The backup has format {header.format}, and this Farside reads up to {FORMAT_VERSION}. "
            "Upgrade Farside."
        )


def _exactly(packed: gzip.GzipFile, size: int) -> bytes:
    if len(found := packed.read(size)) < size:
        raise EOFError
    return found
