"""`farside dev`: a game's designer plays every seat in the browser, on the real services."""

from pathlib import Path
from tempfile import TemporaryDirectory

import click

from farside.cli.options import parse_options, preset_flag, preset_options
from farside.cli.terminal.text import failing_on
from farside.games import registry
from farside.games.kit import BadOptions
from farside.games.referee import set_up
from farside.runtime.dev_folder import DevFolder, DevSetup
from farside.supervisor.ports import LOOPBACK
from farside.supervisor.terminal import CannotServe


@click.command()
@click.argument("game")
@click.option(
    "--players", type=int, help="Seats at the table. Default: two, or the nearest that GAME allows."
)
@click.option("--seed", default="1", help="Any text. The same seed gives the same deal.")
@preset_flag
@click.option("--option", "options", multiple=True, metavar="NAME=VALUE", help="One of GAME's options.")
@click.option("--port", default=8001, type=click.IntRange(0, 65535), help="0 takes a free one.")
@failing_on(CannotServe, registry.UnknownGame, BadOptions)
def dev(
    game: str, players: int | None, seed: str, preset: str | None, options: tuple[str, ...], port: int
) -> None:
    """Play every seat of GAME from a chosen seed. It reloads on save, and shows tracebacks."""
    # Imported late, so that `farside --help` stays quick.
    from farside.supervisor.plan import ServeOptions
    from farside.supervisor.reloader import Reloader, load_fault
    from farside.supervisor.run import run

    if game in registry.game_ids() and (fault := load_fault(game)):
        raise click.ClickException(f"The game won't load.\n{fault}")
    rules = registry.rulebook(game)
    usual = min(max(2, rules.game.min_players), rules.game.max_players)
    chosen = preset_options(preset, rules.presets) | parse_options(options)
    work = DevSetup(game, usual if players is None else players, seed, chosen)
    set_up(rules, work.players, bytes(32), work.options)
    with TemporaryDirectory(prefix="farside-dev-") as folder:
        reloader = Reloader(DevFolder(Path(folder)), work)
        system = ServeOptions(Path(folder) / "data", LOOPBACK, port, 0, [game], dev_folder=folder)
        run(system, reloader)
