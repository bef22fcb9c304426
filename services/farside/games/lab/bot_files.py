"""Finds a bot by its name, its file or its module. Loading a file or a module runs its code."""

import codecs
import hashlib
import importlib
import importlib.util
import linecache
import os
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from farside.games.kit import Bot
from farside.games.referee import Rulebook
from farside.games.tracebacks import place_of

SOURCE_BYTES_MAX = 8 * 2**20

BotClass = type[Bot[Any, Any]]


class BadBot(Exception):
    """The message says why the bot can't be loaded. `__cause__` is what its code raised, if anything."""


def bot_for(rules: Rulebook, spec: str) -> BotClass:
    """One of the game's own by name, or else as `load_bot` finds it."""
    if spec in rules.bots:
        return rules.bots[spec]
    if not is_bot_path(spec):
        raise BadBot(
            f"{rules.game.title} has no bot {spec[:40]!r}. It has: {', '.join(rules.bots)}. "
            "A bot of your own is FILE.py, FILE.py:Class or module:Class."
        )
    bot = load_bot(spec)
    if bot.plays not in (None, rules.game.id):
        raise BadBot(f"{spec} plays {bot.plays!r:.40}, not {rules.game.id!r}.")
    return bot


def is_bot_path(spec: str) -> bool:
    return any(mark in spec for mark in (".", ":", os.sep))


@cache
def load_bot(spec: str) -> BotClass:
    """`FILE.py` or `package.module`, with `:Class` if it holds several bots."""
    source, _, name = spec.rpartition(":")
    if not (source and name.isidentifier()):
        source, name = spec, ""
    try:
        is_file = source.lower().endswith(".py") or os.sep in source
        module = _run_file(Path(source).expanduser()) if is_file else _import(source)
    except BadBot:
        raise
    except (Exception, SystemExit) as error:
        raise BadBot(f"{source} can't be loaded: {error!r:.300}.{place_of(error)}") from error
    bots = {
        key: each for key, each in vars(module).items() if isinstance(each, type) and issubclass(each, Bot)
    }
    if name:
        if name not in bots:
            raise BadBot(f"{source} has no subclass of Bot named {name}.")
        return bots[name]
    own = {bot for bot in bots.values() if bot.__module__ == module.__name__}
    leaves = [bot for bot in own if not any(bot in other.__mro__[1:] for other in own)]
    if not leaves:
        raise BadBot(f"{source} defines no subclass of farside.games.kit.Bot.")
    if len(leaves) > 1:
        names = sorted(bot.__name__ for bot in leaves)
        raise BadBot(f"{source} defines {' and '.join(names)}. Keep one, or name it: {source}:{names[0]}.")
    return leaves[0]


def _import(name: str) -> ModuleType:
    _also_import_from(Path.cwd())
    return importlib.import_module(name)


def _run_file(path: Path) -> ModuleType:
    try:
        with path.open("rb") as file:
            data = file.read(SOURCE_BYTES_MAX + 1)
    except OSError as error:
        raise BadBot(f"Can't read {path}: {error.strerror}.") from None
    if len(data) > SOURCE_BYTES_MAX:
        raise BadBot(f"{path} is over {SOURCE_BYTES_MAX // 2**20} MiB, the most that a bot's file may take.")
    path, text = path.resolve(), _decoded(data)
    # Not the file's own name, which may be that of a real module, such as random.py.
    module = ModuleType(f"farside_bot_{hashlib.sha256(os.fsencode(path)).hexdigest()[:12]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    linecache.cache[str(path)] = (len(text), None, text.splitlines(keepends=True), str(path))
    _also_import_from(path.parent)
    exec(compile(text, str(path), "exec"), vars(module))
    return module


def _decoded(data: bytes) -> str:
    """Python's own rules, and then what Notepad and PowerShell write."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16")
    with suppress(SyntaxError, UnicodeError):
        return importlib.util.decode_source(data).removesuffix("\x1a")
    return data.decode("cp1252", errors="replace")


def _also_import_from(folder: Path) -> None:
    # Last, so that a neighbour's file never stands in for an installed module.
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
