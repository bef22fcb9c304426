"""`farside simulate`: bots play a game offline."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import redirect_stdout
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

import click
import msgspec

from farside.cli import comparison
from farside.cli.options import parse_options, parse_variations, preset_options
from farside.cli.progress import progress_bar
from farside.cli.terminal.columns import in_columns
from farside.cli.terminal.text import Failure, failing_on, say
from farside.games.kit import BadOptions
from farside.games.lab.bot_files import BadBot, bot_for
from farside.games.lab.comparison import Measures
from farside.games.lab.simulation import MatchFailed, Run, sides_at
from farside.games.lab.summary import Rate, SimulatedMatch, Summary, WinRecord, summarise
from farside.games.referee import Rulebook, set_up
from farside.games.registry import UnknownGame, rulebook
from farside.supervisor.sizing import usable_cores
from farside.text import counted, listed

JOBS_MAX = 256
VARIANTS_MAX = 64
MATCHES_PER_JOB_MIN = 8
"""Fewer take less time than a process takes to start."""


def _player_counts(context: click.Context, flag: click.Parameter, text: str | None) -> list[int]:
    try:
        return [] if text is None else list(dict.fromkeys(map(int, text.split(","))))
    except ValueError:
        raise click.BadParameter("Give a number, or several as in 2,3,4.") from None


@click.command()
@click.argument("game")
@click.option(
    "--players",
    callback=_player_counts,
    metavar="N,...",
    help="Seats, or several counts to compare. By default one per bot named, or the game's fewest.",
)
@click.option("--matches", type=click.IntRange(min=1), default=100, help="How many matches to play.")
@click.option("--seed", default="0", help="The same arguments give the same matches on any machine.")
@click.option(
    "--bots",
    default="random",
    metavar="A,B,...",
    help="A bot per seat or per side, or one for all seats: a name, FILE.py, FILE.py:Class or module:Class.",
)
@click.option("--rotate", is_flag=True, help="Move every bot on by one seat after each match.")
@click.option(
    "--preset",
    metavar="NAME,...",
    help="A named set of the game's options, which --option can change, or several to compare.",
)
@click.option("--option", "pairs", multiple=True, metavar="NAME=VALUE", help="A game option. Repeatable.")
@click.option("--vary", multiple=True, metavar="NAME=A,B,...", help="Compare an option's values. Repeatable.")
@click.option(
    "--plot", type=click.Path(dir_okay=False, path_type=Path), help="Draw a comparison in an SVG file."
)
@click.option(
    "--records", type=click.Path(path_type=Path), metavar="DIR", help="Keep each match's file here."
)
@click.option("--jobs", type=click.IntRange(1, JOBS_MAX), help="Processes. By default one per core.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@failing_on(UnknownGame, BadOptions, BadBot, MatchFailed)
def simulate(
    game: str,
    players: list[int],
    matches: int,
    seed: str,
    bots: str,
    rotate: bool,
    preset: str | None,
    pairs: tuple[str, ...],
    vary: tuple[str, ...],
    plot: Path | None,
    records: Path | None,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Play matches of GAME between bots, with no server.

    With --vary, or several presets or player counts, each variant plays the same deals and is compared
    with the first.
    """
    options, varied = parse_options(pairs), parse_variations(vary)
    if both := options.keys() & varied.keys():
        raise Failure(f"The option {min(both)[:60]!r} is given to both --option and --vary.")
    names = [name.strip() for name in bots.split(",")]
    jobs = jobs or max(1, min(usable_cores(), matches // MATCHES_PER_JOB_MIN))
    rules = rulebook(game)
    counts = players or [max(len(names), rules.game.min_players)]
    runs: dict[str, Run] = {}
    presets = [None] if preset is None else list(dict.fromkeys(name.strip() for name in preset.split(",")))
    for label, seats, named, changes in _variants(counts, presets, varied):
        chosen = preset_options(named, rules.presets) | options | changes
        set_up(rules, seats, bytes(32), chosen)
        sides = sides_at(rules, seats, chosen)
        # Tables of several sizes share one list of bots, whose last fills the seats that remain.
        seated = names + names[-1:] * ((len(set(sides)) or seats) - len(names)) * (len(counts) > 1)
        folder = records and (records / str(len(runs) + 1) if label else records)
        runs[label] = Run(game, chosen, _seat_bots(rules, seated, seats, sides), seed, rotate, folder)
    if plot and len(runs) < 2:
        raise Failure("--plot draws a comparison. Give --vary, or several of --players or --preset.")
    if plot and plot.suffix.lower() != ".svg":
        raise Failure(f"--plot draws only SVG, so name its file *.svg, not {plot.name}.")
    try:
        _make_room(records, runs.values(), plot)
        compared = _play(rules, runs, matches, jobs)
        if plot:
            plot.write_text(comparison.as_svg(rules.game.title, compared), encoding="utf-8")
    except OSError as error:
        raise Failure(f"Can't write {error.filename or records or plot}: {error.strerror}.") from None
    if as_json:
        click.echo(msgspec.json.encode({"runs": compared} if len(runs) > 1 else compared[0].summary))
    elif len(runs) > 1:
        say(comparison.in_words(rules.game.title, compared))
    else:
        say(_in_words(rules, runs[""], compared[0].summary))


def _variants(
    counts: list[int], presets: Sequence[str | None], varied: dict[str, list[Any]]
) -> Iterator[tuple[str, int, str | None, dict[str, Any]]]:
    """Each one's name, seats, preset and options. The name is empty if there is only one."""
    if (total := len(counts) * len(presets) * prod(map(len, varied.values()))) > VARIANTS_MAX:
        raise Failure(f"That makes {total:,} variants, and a run compares at most {VARIANTS_MAX}.")
    for seats, preset, *values in product(counts, presets, *varied.values()):
        changes = dict(zip(varied, values, strict=True))
        words = [counted(seats, "player")] * (len(counts) > 1) + [f"preset {preset}"] * (len(presets) > 1)
        words += [f"{name}={msgspec.json.encode(value).decode()}" for name, value in changes.items()]
        yield ", ".join(words), seats, preset, changes


def _make_room(records: Path | None, runs: Iterable[Run], plot: Path | None) -> None:
    """Before any match is played, so that a long run isn't lost to a wrong path."""
    if records and records.exists() and (not records.is_dir() or any(records.iterdir())):
        raise Failure(f"{records} is already in use. Give --records a new or empty folder.")
    if plot and not plot.parent.is_dir() and plot.parent != records:
        raise Failure(f"Can't write {plot}: there is no folder {plot.parent}.")
    for run in runs:
        if run.records:
            run.records.mkdir(parents=True, exist_ok=True)


def _play(rules: Rulebook, runs: dict[str, Run], matches: int, jobs: int) -> list[comparison.Compared]:
    compared: list[comparison.Compared] = []
    first = Measures()
    with progress_bar("Playing") as progress:
        for done, (label, run) in enumerate(runs.items()):
            measures = Measures() if done else first
            simulated = _counted(run.play_all(matches, jobs), done * matches, len(runs) * matches, progress)
            try:
                summary = summarise(
                    measures.noting(simulated) if label else simulated, run.bots, rules.move_kinds
                )
            except MatchFailed as failure:
                raise MatchFailed(f"With {label}: {failure}" if label else failure) from None
            estimates = measures.estimates(), measures.differences(first) if done else {}
            compared.append(comparison.Compared(label, len(run.bots), dict(run.options), summary, *estimates))
    return compared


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
    simulated: Iterable[SimulatedMatch], before: int, total: int, tell: Callable[[int, int], None]
) -> Iterator[SimulatedMatch]:
    for done, match in enumerate(simulated, before + 1):
        tell(done, total)
        yield match


def interval(rate: Rate) -> str:
    return f"{rate.low:.1%} to {rate.high:.1%}"


def _in_words(rules: Rulebook, run: Run, summary: Summary) -> str:
    matches, lengths = summary.matches, summary.lengths
    head = [
        f"{rules.game.title}: {matches:,} {'match' if matches == 1 else 'matches'} finished, "
        f"{summary.hit_limit:,} at the round limit.",
        f"Moves in a match: mean {lengths.mean:g}, median {lengths.median}, "
        f"80% from {lengths.p10} to {lengths.p90}, all from {lengths.min} to {lengths.max}.",
    ]
    if team := summary.team_win_rate:
        head += [
            f"The team wins {summary.team_wins:,}: {team.rate:.1%}, with a 95% interval of {interval(team)}."
        ]
    else:
        head += [f"No sole winner: {matches - summary.decided:,}."]

    some_undecided = not team and 0 < summary.decided < matches
    shares = ("Of decided", "95% interval") * some_undecided

    def row(name: str, record: WinRecord) -> tuple[object, ...]:
        wins: tuple[object, ...] = (
            () if team else (record.wins, f"{record.win_rate.rate:.1%}", interval(record.win_rate))
        )
        if some_undecided and (share := record.share_of_decided):
            wins += (f"{share.rate:.1%}", interval(share))
        return (name, *wins, f"{record.scores.mean:.1f}", f"{record.scores.min} to {record.scores.max}")

    def named(bot: str) -> str:
        return bot if (seats := run.bots.count(bot)) == 1 else f"{bot} ({seats} seats)"

    records = [
        ("", *(() if team else ("Wins", "Rate", "95% interval")), *shares, "Mean score", "Scores"),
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
