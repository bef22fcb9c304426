"""`farside check`: the conformance and leak checks."""

import click
import msgspec

from farside.cli.progress import progress_bar
from farside.cli.terminal.text import Failure, failing_on
from farside.games.kit.game import AnyGame
from farside.games.lab import check as checks
from farside.games.lab.check.mutation import TARGET, FailsUnmutated, check_mutants
from farside.games.registry import UnknownGame, UnknownVersion, rulebook


@click.command()
@click.argument("game")
@click.option(
    "--effort", type=click.FloatRange(0.01, 1000), default=1.0, help="Scales the number of matches."
)
@click.option("--seed", default="0", help="Another seed plays other matches.")
@click.option("--only", multiple=True, type=click.Choice(list(checks.CHECKS)), help="One check. Repeatable.")
@click.option("--rules-version", type=int, help="By default the newest.")
@click.option("--mutants", is_flag=True, help="Plant leaks in the game, and count those that are caught.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def check(
    game: str,
    effort: float,
    seed: str,
    only: tuple[str, ...],
    rules_version: int | None,
    mutants: bool,
    as_json: bool,
) -> None:
    """Check that GAME keeps the kit's promises and leaks no secret. Exits 0 only if all checks hold."""
    if effort != effort:
        raise Failure("--effort takes a number.")
    with failing_on(UnknownGame, UnknownVersion):
        rules = rulebook(game, rules_version)
    if mutants:
        if only:
            raise Failure("--mutants runs all the leak checks, so it takes no --only.")
        return _mutate(rules.game, effort, seed, as_json)
    with progress_bar("Checking") as progress:
        report = checks.check(
            rules.game, effort=effort, seed=seed, only=only or checks.CHECKS, progress=progress
        )
    click.echo(
        msgspec.json.encode({"ok": report.ok, **msgspec.structs.asdict(report)}) if as_json else report
    )
    if not report.ok:
        raise Failure(f"{report.game} fails: {', '.join(f.check for f in report.failures)}.")
    return None


def _mutate(game: AnyGame, effort: float, seed: str, as_json: bool) -> None:
    try:
        with progress_bar("Trying mutants") as progress:
            report = check_mutants(game, effort=effort, seed=seed, progress=progress)
    except FailsUnmutated as error:
        raise Failure(str(error)) from None
    counts = {"leaking": len(report.leaking), "caught": report.caught, "survivors": report.survivors}
    whole = {"ok": report.ok, **counts, **msgspec.structs.asdict(report)}
    click.echo(msgspec.json.encode(whole) if as_json else report)
    if not report.ok:
        raise Failure(f"The checks catch under {TARGET:.0%} of the mutants of {report.game} that leak.")
