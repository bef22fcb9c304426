"""`farside decisions`: many matches as one table, for pandas or DuckDB."""

import gzip
import hashlib
import io
import os
from collections.abc import AsyncIterator, Callable, Sequence
from functools import partial
from pathlib import Path
from typing import IO

import click

from farside.cli.connection import Connection, online
from farside.cli.progress import progress_bar
from farside.cli.terminal.text import Failure, failing_on, say, warn
from farside.client import Refusal
from farside.games import match_file
from farside.games.kit import counted
from farside.games.lab.decisions import decisions_in
from farside.games.registry import UnknownGame, rulebook

MATCHES_MAX = 1_000_000
ENDINGS = (".jsonl", ".ndjson", ".json")

Source = tuple[str, Callable[[], IO[bytes]]]


@click.command()
@click.argument("paths", metavar="[FILE|FOLDER]...", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The table, as JSON Lines: NAME.jsonl, or NAME.jsonl.gz to compress it.",
)
@click.option("--game", help="Only this game's matches.")
@click.option("--limit", type=click.IntRange(1, MATCHES_MAX), default=1000, help="The most from a server.")
@online
async def decisions(
    connection: Connection, paths: Sequence[Path], out: Path, game: str | None, limit: int
) -> None:
    """Write a row for each move: the seat's view and offers, the move, and how the match came out.

    It reads match files, or folders of them such as `simulate --records` makes. With none, it reads the
    server's newest finished matches that anyone may replay.
    """
    if not out.name.removesuffix(".gz").lower().endswith(ENDINGS):
        raise Failure(f"The table is JSON Lines, so --out takes a name such as NAME.jsonl, not {out.name!r}.")
    if game is not None:
        with failing_on(UnknownGame):
            rulebook(game)
    files, written = _files_in(paths, out), set()
    draft, rows, left_out, repeats = out.with_name(f".{out.name}.part"), 0, 0, 0
    try:
        with (
            gzip.open(draft, "wb", 5) if out.suffix == ".gz" else draft.open("wb") as table,
            progress_bar("Reading") as progress,
        ):
            sources = _on_disk(files, progress) if paths else _on_server(connection, game, limit, progress)
            async for name, source in sources:
                try:
                    lines = _lines_of(source, game)
                except match_file.BadMatchFile as fault:
                    left_out += 1
                    warn(f"{name} is left out. {fault}")
                    continue
                digest = hashlib.blake2b(text := b"".join(lines), digest_size=16).digest()
                if digest in written:
                    repeats += 1
                elif lines:
                    table.write(text)
                    written.add(digest)
                    rows += len(lines)
        if not rows:
            raise Failure(f"No match with a move in it was found, so {out} wasn't written.")
        os.replace(draft, out)
    except OSError as error:
        raise Failure(f"Can't write {out}: {error.strerror}.") from None
    finally:
        draft.unlink(missing_ok=True)
    matches = len(written)
    say(f"Wrote {rows:,} decisions from {matches:,} {'match' if matches == 1 else 'matches'} to {out}.")
    if repeats:
        warn(f"Skipped {counted(repeats, 'file')} whose match was already in the table.")
    if left_out:
        raise Failure(f"The table lacks {counted(left_out, 'file')} that could not be read.")


def _files_in(paths: Sequence[Path], out: Path) -> list[Path]:
    files: list[Path] = []
    for path in paths:
        files += _files_under(path) if path.is_dir() else [path]
    if out.resolve() in map(Path.resolve, files):
        raise Failure(f"{out} is among the files to read. Give --out a name outside them.")
    return files


def _files_under(folder: Path) -> list[Path]:
    """At any depth, as a comparison keeps a folder for each variant. Hidden names are skipped."""
    found = sorted(folder.rglob("*.jsonl"))
    return [file for file in found if not any(part[0] == "." for part in file.relative_to(folder).parts)]


def _lines_of(source: Callable[[], IO[bytes]], game: str | None) -> list[bytes]:
    try:
        with source() as stream:
            file = match_file.read(stream)
    except OSError as error:
        raise match_file.BadMatchFile(f"{error.strerror}.") from None
    return list(decisions_in(file)) if game in (None, file.header.setup.game) else []


def _opened(file: Path) -> IO[bytes]:
    return file.open("rb")


async def _on_disk(files: Sequence[Path], progress: Callable[[int, int], None]) -> AsyncIterator[Source]:
    for done, file in enumerate(files):
        progress(done, len(files))
        yield str(file), partial(_opened, file)


async def _on_server(
    connection: Connection, game: str | None, limit: int, progress: Callable[[int, int], None]
) -> AsyncIterator[Source]:
    client = connection.client
    # As nobody, so that the table holds nothing that only its maker may see.
    client.token = None
    finished = await client.list_matches(status="finished", game=game, limit=limit)
    connection.be_patient()
    for done, match in enumerate(finished):
        progress(done, len(finished))
        try:
            lines = await client.export(match.match_id)
        except Refusal as refusal:
            if refusal.code not in ("forbidden", "not_finished", "not_found"):
                raise
        else:
            yield match.match_id, partial(io.BytesIO, "\n".join(lines).encode())
