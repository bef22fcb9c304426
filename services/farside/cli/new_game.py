"""`farside new-game`: write a small working game, as a package of its own."""

import re
import shlex
import sys
from importlib.resources import files
from pathlib import Path
from string import Template

import click

from farside.cli.terminal.text import Failure, say
from farside.games.registry import game_ids

ID_CHARS_MAX = 32
PLACES = {
    "pyproject.toml": ".",
    "README.md": ".",
    "__init__.py": "{package}",
    "game.py": "{package}",
    "extras.py": "{package}",
    "bot.py": "{package}",
    "board.js": "{package}/web",
    "board.css": "{package}/web",
    "test_game.py": "tests",
    "test_board.py": "tests",
}


@click.command("new-game")
@click.argument("name")
@click.option("--out", type=click.Path(path_type=Path), help="A new folder. By default the game's id.")
def new_game(name: str, out: Path | None) -> None:
    """Write a package with a small game called NAME, a bot, a board and tests, to change into your own."""
    words = re.split(r"[-_ ]+", name.strip().lower())
    game_id = "-".join(words)
    if not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", game_id) or len(game_id) > ID_CHARS_MAX:
        raise Failure(
            f"A game's name is up to {ID_CHARS_MAX} letters from a to z, digits and hyphens, and starts with "
            f"a letter, as moon-race does. {name[:60]!r} isn't. To choose the folder, give --out."
        )
    if game_id in game_ids():
        raise Failure(f"A game called {game_id!r} is already installed. Choose another name.")
    names = {
        "id": game_id,
        "title": " ".join(word.capitalize() for word in words),
        "package": "_".join(["farside", *words]),
        "cls": "".join(word.capitalize() for word in words) + "Game",
    }
    out = out or Path(game_id)
    try:
        if out.exists() and (not out.is_dir() or any(out.iterdir())):
            raise Failure(f"{out} is already there. Give --out a new or empty folder.")
        for file, place in PLACES.items():
            template = (files("farside.cli") / "game_template" / f"{file}.in").read_text(encoding="utf-8")
            folder = out / place.format(**names)
            folder.mkdir(parents=True, exist_ok=True)
            (folder / file).write_text(Template(template).substitute(names), encoding="utf-8")
    except OSError as error:
        raise Failure(f"Can't write {out}: {error.strerror}.") from None
    install = shlex.join([sys.executable, "-m", "pip", "install", "-e", str(out.resolve())])
    say(f"Wrote {names['title']} in {out}. Its README says more. To install and check it:")
    say(f"  {install}\n  farside check {game_id}")
