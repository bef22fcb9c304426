"""argon2, on threads of its own: a hash takes tens of milliseconds and 64 MB."""

import asyncio
import secrets
import unicodedata
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from farside.runtime.refusals import Refusal, unavailable

PASSWORD_CHARACTERS_MIN, PASSWORD_CHARACTERS_MAX = 8, 256
HASHES_WAITING_MAX = 64

T = TypeVar("T")
_hasher = PasswordHasher()


def _bytes(password: str) -> bytes:
    # Two keyboards can spell one accented letter in two ways.
    return unicodedata.normalize("NFKC", password).encode()


@cache
def _decoy() -> str:
    return _hasher.hash(secrets.token_bytes(16))


def _verify(password_hash: str, password: str) -> bool:
    try:
        return _hasher.verify(password_hash or _decoy(), _bytes(password))
    except VerificationError:
        return False


class Passwords:
    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(2, "argon2")
        self._waiting = 0

    async def hash(self, password: str) -> str:
        if not PASSWORD_CHARACTERS_MIN <= len(password) <= PASSWORD_CHARACTERS_MAX:
            bounds = f"{PASSWORD_CHARACTERS_MIN} to {PASSWORD_CHARACTERS_MAX}"
            raise Refusal("bad_request", f"A password has {bounds} characters.")
        return await self._run(lambda: _hasher.hash(_bytes(password)))

    async def verify(self, password_hash: str, password: str) -> bool:
        """With no hash it takes as long, and fails."""
        return await self._run(lambda: _verify(password_hash, password))

    async def _run(self, work: Callable[[], T]) -> T:
        if self._waiting >= HASHES_WAITING_MAX:
            raise unavailable("Too many people are signing in at once.")
        self._waiting += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, work)
        finally:
            self._waiting -= 1
