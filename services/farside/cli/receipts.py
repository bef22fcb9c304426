"""Receipts, kept in the user's config folder: a private file for each match and seat."""

import asyncio
import os
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import click

from farside.cli.terminal.text import warn
from farside.cli.tokens import write_private
from farside.client import AsyncClient, Match, Refusal
from farside.receipts.receipt import read
from farside.runtime.sanitize import one_line

FILES_MAX = 2_000
LAST_SAVE_S_MAX = 2


class ReceiptFile:
    """Adds to the file that an earlier sitting left. A receipt that can't be saved never stops play."""

    def __init__(self, client: AsyncClient, match_id: str, save_every_s: float) -> None:
        self._client, self._match_id, self._save_every_s = client, match_id, save_every_s
        self._saved = self._complaint = ""
        self.path: Path | None = None
        """Where it is, once it has been saved."""

    @asynccontextmanager
    async def kept(self) -> AsyncIterator[None]:
        """Saves now and then, in case the program is killed, and on the way out."""
        saving = asyncio.create_task(self._keep_saving())
        try:
            yield
        finally:
            saving.cancel()
            with suppress(TimeoutError):
                async with asyncio.timeout(LAST_SAVE_S_MAX):
                    await self._save()

    async def _keep_saving(self) -> None:
        while True:
            await asyncio.sleep(self._save_every_s)
            await self._save()

    async def _save(self) -> None:
        try:
            own = await self._client.receipt(self._match_id)
        except Refusal:
            return
        if own == self._saved:
            return
        path = _path(self._match_id, read(own).seat)
        try:
            write_private(path, await self._added_to(path) or own)
            if not self.path:
                _remove_oldest(path.parent)
        except OSError as error:
            if self._complaint != (complaint := f"The receipt can't be saved in {path}: {error.strerror}."):
                warn(one_line(complaint))
            self._complaint = complaint
            return
        self.path, self._saved = path, own

    async def _added_to(self, path: Path) -> str:
        try:
            return await self._client.receipt(self._match_id, earlier=_text_of(path))
        except Refusal as refusal:
            warn(one_line(f"{refusal.message} It is now {_set_aside(path)}, and a new one is begun."))
            return ""


def _path(match_id: str, seat: int) -> Path:
    # The id comes from the server, and mustn't lead out of the folder.
    name = f"{re.sub(r'[^A-Za-z0-9_-]', '_', match_id)[:64]}-seat{seat}.receipt"
    return Path(click.get_app_dir("farside"), "receipts", name)


def saved_receipt(match: Match) -> Path | None:
    path = None if match.seat is None else _path(match.match_id, match.seat)
    return path if path and os.path.isfile(path) else None


def _text_of(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8", errors="replace")
    except FileNotFoundError:
        return ""


def _set_aside(path: Path) -> Path:
    return path.replace(path.with_suffix(".damaged"))


def _remove_oldest(folder: Path) -> None:
    files = list(folder.glob("*-seat*.*"))
    if len(files) > FILES_MAX:
        with suppress(FileNotFoundError):
            for old in sorted(files, key=lambda file: file.stat().st_mtime)[:-FILES_MAX]:
                old.unlink()
