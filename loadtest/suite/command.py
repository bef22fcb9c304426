"""The command that runs the suite."""

import json
from pathlib import Path

import click

from loadtest.figures import Figures, common_flags, progress
from loadtest.suite import machine, report
from loadtest.suite.targets import faults_in, judge
from loadtest.suite.trials import Trial, TrialFailed, median_of, take, trials

_PROGRAM = click.Path(exists=True, dir_okay=False, executable=True, resolve_path=True)


def _chosen(listed: list[Trial], only: tuple[str, ...]) -> list[Trial]:
    for word in only:
        if not any(word in trial.name.split() for trial in listed):
            names = ", ".join(trial.name for trial in listed)
            raise click.BadParameter(f"no run's name has {word!r}. They are: {names}.", param_hint="--only")
    return [trial for trial in listed if not only or set(only) & set(trial.name.split())]


@click.command("all")
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), default="reports/loadtest.html")
@click.option("--rounds", type=click.IntRange(1, 9), default=1, help="Report the median of this many.")
@click.option("--only", multiple=True, metavar="WORD", help="Only the runs with this word in their name.")
@click.option("--peers", type=_PROGRAM, help="A program that measures other servers: PEER --matches M.")
@common_flags
def everything(
    out: Path, rounds: int, only: tuple[str, ...], peers: str | None, server: str | None, as_json: bool
) -> None:
    """Every run but chaos, in one HTML report. It fails if a run does, or finds an error."""
    listed = _chosen(trials(peers=bool(peers), own_system=not server), only)
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        out.touch()
    except OSError as error:
        raise click.ClickException(f"Can't write {out}: {error.strerror}.") from None
    about = machine.describe() | {"Rounds": str(rounds), "Server": server or "its own, on loopback"}
    taken: dict[str, list[Figures]] = {}
    failed: dict[str, str] = {}
    results: dict[str, Figures] = {}
    for number, trial in enumerate(listed * rounds, 1):
        progress(f"[{number}/{len(listed) * rounds}] {trial.command}")
        try:
            figures = take(trial, peers, server) | ({"peer": trial.name.split()[0]} if trial.of_peer else {})
        except TrialFailed as failure:
            failed[trial.name] = str(failure)
        else:
            taken.setdefault(trial.name, []).append(figures)
            results[trial.name] = median_of(taken[trial.name])
        # After each run, so that Ctrl-C loses none.
        out.write_text(report.page(about, listed, results, failed), encoding="utf-8")

    if as_json:
        click.echo(json.dumps({"machine": about, "medians": results, "rounds": taken, "failed": failed}))
    else:
        for verdict in judge(results):
            if verdict.figure is not None:
                click.echo("{:46} {:>9}  {:46} {}".format(*report.target_row(verdict)))
    progress(f"The report is in {out}.")
    if failed:
        raise click.ClickException(f"These runs failed: {', '.join(failed)}.")
    if faults_in(results):
        raise click.ClickException("The runs found errors.")
