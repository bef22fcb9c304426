"""`farside analyse`: what a replay's graph says, from a match file."""

from collections.abc import Iterator, Sequence

import click

from farside.cli.progress import progress_bar
from farside.cli.replay_file import read_file
from farside.cli.terminal.columns import say_columns
from farside.cli.terminal.display import told_apart
from farside.cli.terminal.text import Failure, failing_on, say, say_item, say_json
from farside.games.analysis.commentary import percent
from farside.games.analysis.judge import NoAnalysis
from farside.games.analysis.report import Analysis
from farside.games.analysis.review import analysis_of, check_length
from farside.games.lab.replaying import replayed
from farside.games.lab.simulation import explain
from farside.games.lab.verification import verify
from farside.games.match_file import BadMatchFile, MatchFile
from farside.games.referee.entry import AnyEntry
from farside.games.registry import rulebook
from farside.outcomes.names import with_names

GRAPH_ROWS_MAX = 11
CAVEAT = "These are a bot's estimates, and it can be wrong."


@click.command()
@click.argument("path", metavar="FILE")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object, with every step.")
@failing_on(BadMatchFile, NoAnalysis)
def analyse(path: str, as_json: bool) -> None:
    """Show each seat's chances through the match in FILE, its key moments, its luck and its poor moves.

    FILE comes from `farside export` or `farside simulate --records`. No server is needed.
    """
    file = read_file(path)
    # The rules are safe only with events that they gave, and this names the line of any other.
    check_length(steps := verify(file).entries)
    setup = file.header.setup
    try:
        analysis = analysis_of(rulebook(setup.game, setup.rules_version), setup, _entries(file, steps))
    except NoAnalysis:
        raise
    except Exception as error:
        raise Failure(f"The game's code failed while the match was analysed. {explain(error)}") from None
    if as_json:
        say_json(analysis)
    else:
        names = [each.name or f"Seat {seat}" for seat, each in enumerate(file.header.players)]
        _show(analysis, told_apart(names))


def _entries(file: MatchFile, steps: int) -> Iterator[AnyEntry]:
    with progress_bar("Analysing") as progress:
        for step, (entry, _) in enumerate(replayed(file), 1):
            yield entry
            progress(step, steps)


def _show(analysis: Analysis, names: Sequence[str]) -> None:
    say(f"{CAVEAT} {analysis.doubt}".strip())
    say("\nEach seat's chance to win, and in brackets as that seat could judge it")
    shown = sorted({(analysis.steps - 1) * row // (GRAPH_ROWS_MAX - 1) for row in range(GRAPH_ROWS_MAX)})
    rows = [
        [at + 1, *(f"{percent(own.truth[at])} {f'({percent(own.judged[at])})':>6}" for own in analysis.seats)]
        for at in shown
    ]
    say_columns([["Step", *names], *rows], left=())

    moments = [f"Step {each.step}: {each.sentence}" for each in analysis.key_moments]
    poor = [
        f"Step {each.step}: {{{each.seat}}} played “{each.played}”. {each.sentence}"
        for each in analysis.poor_moves
    ]
    summary = [own.sentence for own in analysis.seats]
    for heading, lines in (("Key moments", moments), ("Poor moves", poor), ("Summary", summary)):
        if lines:
            say()
            say(heading, bold=True)
        for line in lines:
            say_item(with_names(line, names))

    say("\nWhat moved each seat's chance, in percentage points")
    parts = [(own.total_luck, own.own_choice, own.total_choice - own.own_choice) for own in analysis.seats]
    rows = [
        [name, *(f"{round(100 * part):+}" for part in own)] for name, own in zip(names, parts, strict=True)
    ]
    say_columns([["Player", "Luck", "Own play", "Others' play"], *rows], left=(0,))
