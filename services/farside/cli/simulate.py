"""`farside simulate`: bots play a game offline."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import redirect_stdout

import click
import msgspec

from farside.cli.options import parse_options, preset_flag, preset_options
from farside.cli.progress import progress_bar
from farside.cli.terminal.columns import in_columns
from farside.cli.terminal.text import Failure, failing_on, say
from farside.games.kit import BadOptions
from farside.games.lab.bot_files import BadBot, bot_for
from farside.games.lab.simulation import MatchFailed, Run, sides_at
from farside.games.lab.summary import Rate, SimulatedMatch, Summary, WinRecord, summarise
from farside.games.referee import Rulebook, set_up
from farside.games.registry import UnknownGame, rulebook
from farside.supervisor.sizing import usable_cores
from farside.text import listed

JOBS_MAX = 256
MATCHES_PER_JOB_MIN = 8
"""Fewer take less time than a process takes to start."""


@click.command()
@click.argument("game")
@click.option("--players", type=int, help="Seats. By default one per bot named, or the game's fewest.")
@click.option("--matches", type=click.IntRange(min=1), default=100, help="How many matches to play.")
@click.option("--seed", default="0", help="The same arguments give the same matches on any machine.")
@click.option(
    "--bots",
    default="random",
    metavar="A,B,...",
    help="A bot per seat or per side, or one for all seats: a name, FILE.py, FILE.py:Class or module:Class.",
)
@click.option("--rotate", is_flag=True, help="Move every bot on by one seat after each match.")
@preset_flag
@click.option("--option", "pairs", multiple=True, metavar="NAME=VALUE", help="A game option. Repeatable.")
@click.option("--jobs", type=click.IntRange(1, JOBS_MAX), help="Processes. By default one per core.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@failing_on(UnknownGame, BadOptions, BadBot, MatchFailed)
def simulate(
    game: str,
    players: int | None,
    matches: int,
    seed: str,
    bots: str,
    rotate: bool,
    preset: str | None,
    pairs: tuple[str, ...],
    jobs: int | None,
    as_json: bool,
) -> None:
    """Play matches of GAME between bots, with no server."""
    options = parse_options(pairs)
    names = [name.strip() for name in bots.split(",")]
    jobs = jobs or max(1, min(usable_cores(), matches // MATCHES_PER_JOB_MIN))
    rules = rulebook(game)
    options = preset_options(preset, rules.presets) | options
    if players is None:
        players = max(len(names), rules.game.min_players)
    set_up(rules, players, bytes(32), options)
    run = Run(
        game, options, _seat_bots(rules, names, players, sides_at(rules, players, options)), seed, rotate
    )
    with progress_bar("Playing") as progress:
        simulated = _counted(run.play_all(matches, jobs), matches, progress)
        summary = summarise(simulated, run.bots, rules.move_kinds)
    if as_json:
        click.echo(msgspec.json.encode(summary))
    else:
        say(_in_words(rules, run, summary))


def _seat_bots(rules: Rulebook, names: list[str], players: int, sides: tuple[int, ...]) -> list[str]:
    with redirect_stdout(sys.stderr):
        for name in names:
            bot_for(rules, name)
    if len(names) == len(set(sides)):
        return [names[side] for side in sides]
    if len(names) not in (1, players):
        raise Failure(f"--bots names {len(names)} bots, but there are {players} players.")
    return names * (players // len(names))


def _counted(
    simulated: Iterable[SimulatedMatch], total: int, tell: Callable[[int, int], None]
) -> Iterator[SimulatedMatch]:
    for done, match in enumerate(simulated, 1):
        tell(done, total)
        yield match


def interval(rate: Rate) -> str:
    return f"{rate.low:.1%} to {rate.high:.1%}"


def _in_words(rules: Rulebook, run: Run, summary: Summary) -> str:
    matches, lengths = summary.matches, summary.lengths
    head = [
        f"{rules.game.title}: {matches:,} matches finished, {summary.hit_limit:,} at the round limit.",
        f"Moves in a match: mean {lengths.mean:g}, median {lengths.median}, "
        f"80% from {lengths.p10} to {lengths.p90}, all from {lengths.min} to {lengths.max}.",
    ]
    if team := summary.team_win_rate:
        head += [
            f"The team wins {summary.team_wins:,}: {team.rate:.1%}, with a 95% interval of {interval(team)}."
        ]
    else:
        head += [f"No sole winner: {matches - sum(summary.wins_by_side or summary.wins):,}."]

    def row(name: str, record: WinRecord) -> tuple[object, ...]:
        wins = () if team else (record.wins, f"{record.win_rate.rate:.1%}", interval(record.win_rate))
        return (name, *wins, f"{record.scores.mean:.1f}", f"{record.scores.min} to {record.scores.max}")

    def named(bot: str) -> str:
        return bot if (seats := run.bots.count(bot)) == 1 else f"{bot} ({seats} seats)"

    records = [
        ("", *(() if team else ("Wins", "Rate", "95% interval")), "Mean score", "Scores"),
        *(
            row(f"Seat{'s' * (len(side) > 1)} {listed(list(map(str, side)))}", summary.by_seat[side[0]])
            for side in summary.sides or [[seat] for seat in range(len(run.bots))]
        ),
        *(row(named(bot), record) for bot, record in summary.by_bot.items()),
    ]
    kinds: list[tuple[object, ...]] = [("Move", "Made", "Share", "A match", "In matches", "By winners")]
    for kind, used in sorted(summary.move_kinds.items(), key=lambda item: -item[1].moves):
        share, each = used.moves / max(1, summary.moves), used.moves / matches
        winners = f"{used.by_winners / used.moves:.0%}" if used.moves else "-"
        kinds += [(kind, used.moves, f"{share:.1%}", f"{each:.1f}", f"{used.matches / matches:.0%}", winners)]
    return "\n\n".join(["\n".join(head), in_columns(records), in_columns(kinds), f"Digest: {summary.digest}"])
