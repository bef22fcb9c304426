"""The inside of a bot's process: it loads one bot, and answers one line of JSON with another."""

import faulthandler
import io
import os
import resource
import signal
import sys
import threading
import time
import traceback
from typing import Any

import msgspec

from farside.games.kit import Dice, Later, Turn
from farside.games.kit.bot import flaw_in
from farside.games.lab.bot_files import BadBot, bot_for, is_bot_path, load_bot
from farside.games.referee.rulebook import to_json
from farside.games.registry import rulebook

MEMORY_BYTES_MAX = 2 * 2**30
PRINTED_CHARS_MAX = 2**20
TRACEBACK_CHARS_MAX = 20_000


class _Printed(io.TextIOWrapper):
    """A bot that prints in a loop mustn't fill the disk."""

    room = PRINTED_CHARS_MAX

    def write(self, text: str) -> int:
        super().write(text[: self.room])
        self.room = max(0, self.room - len(text))
        return len(text)


def serve(spec: str) -> None:
    # The bot's own `input` and `print` must not reach the conversation.
    requests, answers = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    log = open(2, "wb", buffering=0, closefd=False)  # noqa: SIM115
    sys.stdout = sys.stderr = _Printed(log, "utf-8", "backslashreplace", line_buffering=True)
    faulthandler.enable(2, all_threads=False)
    faulthandler.register(signal.SIGUSR1, 2, all_threads=False, chain=True)
    _limit_memory()
    threading.Thread(target=_end_with_parent, args=(os.getppid(),), daemon=True).start()

    def answer(**fields: Any) -> None:
        answers.write(to_json(fields) + b"\n")
        answers.flush()

    try:
        answer(plays=str(load_bot(spec).plays or "") if is_bot_path(spec) else "")
        for request in map(msgspec.json.decode, requests):
            if "game" in request:
                rules = rulebook(request["game"])
                bot = bot_for(rules, spec)()
                answer()
                continue
            view, offers = rules.read_view(request["view"]), tuple(map(rules.read_offer, request["offers"]))
            dice = Dice(bytes.fromhex(request["seed"]))
            turn = Turn(request["seat"], view, offers, request["awaited"], rules.game.real_time, dice)
            choice = bot.choose(turn)
            if flaw := flaw_in(choice, turn):
                answer(fault=flaw)
            elif isinstance(choice, Later):
                answer(move=choice.move, ms=choice.ms)
            else:
                answer(move=choice)
    except BadBot as error:
        answer(fault=_text(f"won't load. {error}"), traceback=_traceback(error.__cause__))
    except BaseException as error:
        answer(fault=_text(f"raised {error!r:.300}."), traceback=_traceback(error))


def _traceback(error: BaseException | None) -> str:
    return _text("".join(traceback.format_exception(error))[-TRACEBACK_CHARS_MAX:]) if error else ""


def _text(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()


def _limit_memory() -> None:
    _, hard = resource.getrlimit(resource.RLIMIT_DATA)
    if sys.platform == "linux" and (hard == resource.RLIM_INFINITY or hard > MEMORY_BYTES_MAX):
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES_MAX, hard))


def _end_with_parent(parent: int) -> None:
    """A bot in an endless loop would never see its input close."""
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)


if __name__ == "__main__":
    serve(sys.argv[1])
