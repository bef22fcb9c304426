"""`farside contest`: rank a folder of bot files."""

import csv
import itertools
import os
import shutil
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

import click
from msgspec.structs import astuple

from farside.cli.options import parse_options, preset_flag, preset_options
from farside.cli.progress import progress_bar
from farside.cli.simulate import JOBS_MAX, interval
from farside.cli.terminal.columns import in_columns
from farside.cli.terminal.text import Failure, failing_on, say, say_json, warn
from farside.games.kit import BadOptions
from farside.games.lab.bot_files import BadBot, bot_for
from farside.games.lab.contest.process import Forfeit
from farside.games.lab.contest.ranking import BotScore, Meeting, default_deals, meetings, standings
from farside.games.lab.contest.running import Contest
from farside.games.lab.simulation import MatchFailed, sides_at
from farside.games.referee import Rulebook, set_up
from farside.games.registry import UnknownGame, game_ids, rulebook
from farside.runtime.sanitize import one_line
from farside.supervisor.sizing import usable_cores

BOTS_MAX = 200
DEALS_MAX = 1_000
MEETINGS_SHOWN_BOTS_MAX = 10
NO_SANDBOX = (
    "This is no sandbox: each bot runs as you, and can do whatever you can. "
    "Run code that you don't trust in a container or a virtual machine."
)


@click.command(epilog=NO_SANDBOX)
@click.argument("folder", metavar="DIR", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--game", help="By default the one that most of the bots name in `plays`.")
@click.option("--players", type=int, help="Seats at a table. By default two, or as near as the game allows.")
@click.option("--deals", type=click.IntRange(1, DEALS_MAX), help="By default enough for 60 matches a bot.")
@click.option("--move-ms", type=click.IntRange(20, 600_000), default=1000, help="The time limit for a move.")
@click.option("--with", "house", multiple=True, metavar="BOT,...", help="Also enter the game's own bots.")
@preset_flag
@click.option("--option", "pairs", multiple=True, metavar="NAME=VALUE", help="A game option. Repeatable.")
@click.option("--seed", default="0", help="Decides the deals. Keep it from the bots' authors.")
@click.option("--out", type=click.Path(path_type=Path), help="A new folder. By default contest-1, -2...")
@click.option("--jobs", type=click.IntRange(1, JOBS_MAX), help="Matches at once. By default one per core.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@failing_on(UnknownGame, BadOptions, BadBot, MatchFailed)
def contest(
    folder: Path,
    game: str | None,
    players: int | None,
    deals: int | None,
    move_ms: int,
    house: tuple[str, ...],
    preset: str | None,
    pairs: tuple[str, ...],
    seed: str,
    out: Path | None,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Rank the bots in DIR, one in each .py file, over shared deals and rotated seats."""
    options = parse_options(pairs)
    house = tuple(name.strip() for names in house for name in names.split(","))
    try:
        specs = _bot_files(folder, fewest=0 if house else 1) | {f"bot:{name}": name for name in house}
        if game:
            named = rulebook(game)
            _table(named, players, preset_options(preset, named.presets) | options, house)
        out = _new_folder(out)
        warn(NO_SANDBOX)
        is_new = not out.exists()
        with ExitStack() as undo, Contest(specs, out, move_ms / 1000, jobs or usable_cores()) as running:
            undo.callback(_take_back, out, is_new)
            rules = _game_of(running, game)
            options = preset_options(preset, rules.presets) | options
            seats = _table(rules, players, options, house)
            rivals = len(set(sides_at(rules, seats, options))) or seats
            if len(running.bots) < rivals:
                raise Failure(
                    f"A table needs {rivals} bots, but {len(running.bots)} loaded. Add one with "
                    f"--with random.{_load_faults(running)}"
                )
            undo.pop_all()
            deals = deals or default_deals(list(running.bots), rivals)
            with progress_bar("Playing") as progress:
                played = running.play(rules, seats, options, seed, deals, progress)
        rows = standings(played, running.unloaded)
        met = meetings(played, [row.bot for row in rows])
        _write_tables(out, rows, met)
    except OSError as error:
        raise Failure(f"{error.strerror}: {error.filename or folder}.") from None
    if as_json:
        facts = {"game": rules.game.id, "players": seats, "deals": deals, "matches": len(played)}
        say_json({**facts, "out": str(out), "standings": rows, "meetings": met})
    else:
        say(f"{rules.game.title}: {len(played):,} matches of {seats} over {deals} shared deals.\n")
        say(_in_words(rows, met, out))


def _bot_files(folder: Path, fewest: int) -> dict[str, str]:
    # Hidden files are an editor's or an archive's, and those that start with _ are the bots' helpers.
    paths = [path for path in sorted(folder.iterdir()) if path.suffix.lower() == ".py" and path.is_file()]
    specs = {
        os.fsencode(path.name).decode(errors="backslashreplace"): str(path.resolve())
        for path in paths
        if not path.name.startswith((".", "_"))
    }
    if not fewest <= len(specs) <= BOTS_MAX:
        raise Failure(f"{folder} holds {len(specs)} .py files, outside its subfolders. Give 1 to {BOTS_MAX}.")
    return specs


def _new_folder(out: Path | None) -> Path:
    if out is None:
        return next(path for number in itertools.count(1) if not (path := Path(f"contest-{number}")).exists())
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise Failure(f"{out} is already in use. Give --out a new or empty folder.")
    return out


def _take_back(out: Path, is_new: bool) -> None:
    """A contest may be refused only once its bots have loaded, and so have written their logs."""
    for made in ("logs", "forfeits"):
        shutil.rmtree(out / made, ignore_errors=True)
    if is_new:
        with suppress(OSError):
            out.rmdir()


def _load_faults(running: Contest) -> str:
    return "".join(f" {name} {why}" for name, why in running.unloaded.items())


def _game_of(running: Contest, game: str | None) -> Rulebook:
    named = running.load()
    votes = Counter(plays for plays in named.values() if plays in game_ids())
    if not (game or votes):
        cure = f"Give --game: {', '.join(game_ids())}."
        raise Failure(f"No bot says which game it `plays`. {cure}{_load_faults(running)}")
    rules = rulebook(game or votes.most_common(1)[0][0])
    for name, plays in named.items():
        if plays != rules.game.id:
            running.exclude(name, Forfeit(f"plays {plays!r:.40}, not {rules.game.id!r}."))
    return rules


def _table(rules: Rulebook, players: int | None, options: Mapping[str, object], house: Sequence[str]) -> int:
    """The number of seats, once the table is known to be possible."""
    seats = min(max(2, rules.game.min_players), rules.game.max_players) if players is None else players
    set_up(rules, seats, bytes(32), options)
    for name in house:
        bot_for(rules, name)
    return seats


def _in_words(rows: Sequence[BotScore], met: Sequence[Meeting], out: Path) -> str:
    table: list[Sequence[object]] = [
        ("Rank", "Bot", "Points", "95% interval", "Matches", "Wins", "Forfeits", "Mean score")
    ]
    for row in rows:
        points = (f"{row.points.rate:.1%}", interval(row.points)) if row.points else ("-", "-")
        table += [(row.rank, row.bot, *points, row.matches, row.wins, row.forfeits, f"{row.mean_score:.1f}")]
    notes = [one_line(f"{row.bot} {row.problem}") for row in rows if row.problem]
    if notes:
        notes += [f"Tracebacks and replays are in {out / 'forfeits'}."]
    places = f"The tables are in {out / 'standings.csv'} and {out / 'meetings.csv'}."
    return "\n".join([in_columns(table, left=(1,)), "", *_who_beat_whom(rows, met), *notes, places])


def _who_beat_whom(rows: Sequence[BotScore], met: Sequence[Meeting]) -> list[str]:
    if not met:
        return []
    loaded = [row.bot for row in rows if row.points]
    bots = loaded[:MEETINGS_SHOWN_BOTS_MAX]
    shares = {(each.bot, each.rival): f"{each.points.rate:.0%}" for each in met}
    table: list[Sequence[object]] = [("", "", *(chr(ord("A") + at) for at in range(len(bots))))]
    for letter, bot in zip(table[0][2:], bots, strict=True):
        table.append((letter, bot, *(shares.get((bot, rival), "-") for rival in bots)))
    among = f" among the first {len(bots)}" * (bots != loaded)
    heading = f"Who beat whom{among}: how often the row came ahead of the column, with half for a tie."
    return [heading, in_columns(table, left=(0, 1)), ""]


def _write_tables(out: Path, rows: Sequence[BotScore], met: Sequence[Meeting]) -> None:
    def standing(row: BotScore) -> Sequence[object]:
        points, low, high = astuple(row.points) if row.points else ("", "", "")
        figures = (points, row.matches, row.wins, row.forfeits, row.mean_score)
        return row.rank, row.bot, *figures, row.problem, low, high

    headings = "rank bot points matches wins forfeits mean_score problem points_low points_high"
    _write_csv(out / "standings.csv", headings, map(standing, rows))
    headings = "bot rival wins ties losses points points_low points_high"
    _write_csv(out / "meetings.csv", headings, ((*astuple(each)[:-1], *astuple(each.points)) for each in met))


def _write_csv(path: Path, headings: str, rows: Iterable[Sequence[object]]) -> None:
    def text(cell: str) -> str:
        # A spreadsheet would take it for a formula.
        return "'" * cell.lstrip().startswith(("=", "+", "-", "@")) + one_line(cell)

    with path.open("w", newline="", encoding="utf-8-sig") as file:
        sheet = csv.writer(file)
        sheet.writerow(headings.split())
        sheet.writerows([text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
