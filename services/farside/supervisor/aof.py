"""Repairs the end of the store's append-only file (AOF) after a crash or a power cut.

A write is acknowledged only once it is synced whole, so an unfinished last write was never acknowledged and
can go. Damage anywhere else may cover acknowledged moves: that is for the host to decide.
"""

import os
import re
import shutil
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Literal, NamedTuple

from farside.supervisor.terminal import CannotServe, say

_ARRAY = re.compile(rb"\*(\d{1,10})\r\n")
_STRING = re.compile(rb"\$(\d{1,10})\r\n")
_CUT_HEADER = re.compile(rb"([*$](\d+\r?)?)?")
_END_OF_TRANSACTION = b"*1\r\n$4\r\nEXEC\r\n"


class Damage(NamedTuple):
    aof: Path
    sound_bytes: int
    size: int
    is_torn_end: bool

    @property
    def sentence(self) -> str:
        if self.is_torn_end:
            return f"The store's file {self.aof} ends in an unfinished write. The next start repairs it."
        return (
            f"The store's file {self.aof} is damaged at byte {self.sound_bytes} of {self.size}, before its "
            "end, and was left untouched: restore a backup, or run redis-check-aof --fix on the manifest "
            "beside it to give up all that follows."
        )


def damage_in(store: Path, redis_program: Path) -> Damage | None:
    aof = listed_file(store, "i")
    if aof is None:
        return None
    size = aof.stat().st_size
    sound = _sound_bytes(aof, redis_program) if size else None
    if sound is None or sound == size:
        return None
    with aof.open("rb") as file:
        file.seek(sound)
        return Damage(aof, sound, size, is_unfinished_write(file.read()))


def repair_aof(store: Path, redis_program: Path) -> None:
    if (damage := damage_in(store, redis_program)) is None:
        return
    if not damage.is_torn_end:
        raise CannotServe(damage.sentence)
    copy, cut = _keep_copy(damage.aof, store), damage.size - damage.sound_bytes
    with damage.aof.open("r+b") as file:
        file.truncate(damage.sound_bytes)
        os.fsync(file.fileno())
    say(f"Repaired the store by cutting an unfinished write of {cut} bytes. A copy is in {copy}.")


def is_unfinished_write(tail: bytes) -> bool:
    """Whether these bytes are the start of one command or transaction, followed by nothing but zeros."""
    tail = tail.rstrip(b"\0")
    if _END_OF_TRANSACTION in tail:
        return False
    at = 0
    while array := _ARRAY.match(tail, at):
        at = array.end()
        for _ in range(int(array[1])):
            string = _STRING.match(tail, at)
            if string is None:
                return bool(_CUT_HEADER.fullmatch(tail, at))
            end = string.end() + int(string[1])
            at = end + 2
            if not b"\r\n".startswith(tail[end:at]):
                return False
            if at > len(tail):
                return True
    return bool(_CUT_HEADER.fullmatch(tail, at))


def listed_file(store: Path, kind: Literal["b", "i"]) -> Path | None:
    """The manifest's base snapshot, or its last incremental file, which is the one that Redis appends to."""
    folder = store / "appendonlydir"
    try:
        manifest = (folder / "appendonly.aof.manifest").read_text(errors="replace")
    except (FileNotFoundError, NotADirectoryError):
        return None
    names = re.findall(rf"^file (\S+) seq \d+ type {kind}\b", manifest, re.MULTILINE)
    return folder / names[-1] if names else None


def _sound_bytes(aof: Path, redis_program: Path) -> int | None:
    report = _check(aof, redis_program)
    if b"Multi Part AOF" in report:
        # Redis 7.0 takes any file with a line that starts with "file" for a manifest, so it is given a real
        # one. The store's own would have it read the whole snapshot too.
        with TemporaryDirectory() as scratch:
            Path(scratch, aof.name).symlink_to(aof.absolute())
            manifest = Path(scratch, "only.manifest")
            manifest.write_text(f"file {aof.name} seq 1 type i\n")
            report = _check(manifest, redis_program)
    found = re.findall(rb"\bok_up_to=(\d+)", report)
    return int(found[-1]) if found else None


def _check(file: Path, redis_program: Path) -> bytes:
    # Called by this name, the server is Redis's own checker. Without --fix it changes nothing.
    command = ["redis-check-aof", file.name]
    return subprocess.run(command, executable=redis_program, cwd=file.parent, capture_output=True).stdout


def _keep_copy(aof: Path, store: Path) -> Path:
    folder = Path(mkdtemp(dir=store, prefix=time.strftime("before-repair-%Y%m%d-%H%M%S-")))
    try:
        with aof.open("rb") as original, (folder / aof.name).open("wb") as copy:
            shutil.copyfileobj(original, copy)
            copy.flush()
            os.fsync(copy.fileno())
    except OSError:
        # On a full disk, half a copy would only take the room that the next try needs.
        shutil.rmtree(folder, ignore_errors=True)
        raise
    return folder / aof.name
