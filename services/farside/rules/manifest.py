"""What workers announce of each game: its description, and its files for the browser."""

import inspect
from pathlib import Path

import msgspec
import redis
from msgspec.structs import asdict

from farside.games.analysis.bots import LEVELS
from farside.games.analysis.model import BadModel, Strength, model_of
from farside.games.analysis.search import can_imagine
from farside.games.kit import BadOptions
from farside.games.lab.tutorial import BadTutorial, record, tutorial_of
from farside.games.referee import Rulebook
from farside.games.referee.rulebook import to_json
from farside.games.referee.setup import read_options, sides_of
from farside.games.referee.variants import rated_sizes
from farside.outcomes.sides import are_pairs
from farside.rules.broker import WorkerBroker
from farside.runtime.logs import Log
from farside.runtime.web_files import WebFolder, digest_of
from farside.v1 import match_pb2, table_pb2

ANNOUNCE_EVERY_S, DEV_ANNOUNCE_EVERY_S = 20.0, 2.0
RETRY_S = 2.0
BOARD_BYTES_MAX = 2 * 2**20

log = Log(__name__)


def describe(rules: Rulebook) -> table_pb2.Game:
    game = rules.game
    sizes = range(game.min_players, game.max_players + 1)
    return table_pb2.Game(
        id=game.id,
        title=game.title,
        summary=game.summary,
        credit=game.credit,
        min_players=game.min_players,
        max_players=game.max_players,
        real_time=game.real_time,
        rules_versions=game.versions,
        options_schema=msgspec.json.encode(rules.options_schema).decode(),
        bots=list(rules.bots),
        presets=[
            table_pb2.Preset(
                name=name,
                title=preset.title,
                summary=preset.summary,
                options=msgspec.json.encode(dict(preset.options)).decode(),
                variant=preset.variant,
                rated_table_sizes=rated_sizes(rules, name) if preset.variant else (),
            )
            for name, preset in rules.presets.items()
        ],
        pair_table_sizes=[size for size in sizes if _is_for_pairs(rules, size)],
        rated_table_sizes=rated_sizes(rules, "ranked"),
        levels=_levels(rules),
    )


def _levels(rules: Rulebook) -> list[table_pb2.Level]:
    if not can_imagine(rules.game):
        return []
    strengths: dict[str, Strength] = {}
    try:
        strengths = model_of(rules.game).strengths
    except BadModel as fault:
        log.warning(str(fault), game=rules.game.id)
    return [
        table_pb2.Level(
            bot=bot, title=title, searches=bot == "expert", **asdict(strengths.get(bot, Strength(0, 0)))
        )
        for bot, title in LEVELS.items()
        if bot in rules.bots
    ]


def _is_for_pairs(rules: Rulebook, seats: int) -> bool:
    try:
        return are_pairs(sides_of(rules, read_options(rules, seats, None), seats))
    except BadOptions:
        return False


def _folder_of(rules: Rulebook) -> WebFolder | None:
    if not rules.game.web:
        return None
    # A subclass in another package keeps its parent's board.
    declarer = next(each for each in type(rules.game).__mro__ if "web" in vars(each))
    return WebFolder(Path(inspect.getfile(declarer)).parent / rules.game.web)


def _tutorial_files(rules: Rulebook) -> dict[str, bytes]:
    """A tutorial that can't be played isn't offered, and its page shows the fault to whoever opens it."""
    try:
        tutorial = tutorial_of(rules.game)
        return {"tutorial.json": to_json(record(rules, tutorial))} if tutorial else {}
    except Exception as error:
        log.warning("a tutorial can't be played: `farside check` says why", game=rules.game.id)
        fault = str(error) if isinstance(error, BadTutorial) else f"Playing it raised {error!r:.300}."
        return {"tutorial-fault.txt": fault.encode()}


class Manifest:
    def __init__(self, rules: Rulebook) -> None:
        self.game = describe(rules)
        self._folder = _folder_of(rules)
        self._tutorial = _tutorial_files(rules)
        self._serve({})

    def reread(self) -> None:
        """A board that can't be served leaves its game on the generic one."""
        if self._folder is None or not self._folder.reread():
            return
        files = self._folder.files
        if not files or sum(map(len, files.values())) > BOARD_BYTES_MAX:
            files = {}
            log.warning(f"a board's folder must hold 1 to {BOARD_BYTES_MAX} bytes", game=self.game.id)
        self._serve(files)

    def _serve(self, web_files: dict[str, bytes]) -> None:
        files = web_files | self._tutorial
        self.board = match_pb2.BoardFiles(digest=digest_of(files) if files else "", files=files)
        self.game.board_digest = self.board.digest
        self.game.board_files[:] = sorted(files)


def announce(broker: WorkerBroker, manifests: list[Manifest], *, in_dev: bool) -> None:
    """Now and then, as a board's files may change, and after each outage, as the broker keeps nothing."""
    while True:
        broker.came_back.clear()
        pause_s = DEV_ANNOUNCE_EVERY_S if in_dev else ANNOUNCE_EVERY_S
        for manifest in manifests:
            try:
                manifest.reread()
                broker.announce(manifest.game, manifest.board)
            except (redis.RedisError, OSError):
                pause_s = RETRY_S
        broker.came_back.wait(pause_s)
