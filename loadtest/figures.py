"""What every run's command shares: its flags, its progress, its errors and its figures."""

import gc
import json
import math
import sys
from collections.abc import Callable, Coroutine, Sequence
from typing import Any, TypeVar

import click
import uvloop

from farside.runtime.refusals import Refusal
from farside.testing.system import SystemFailed
from loadtest.target import Target, aimed_at

Figures = dict[str, Any]
F = TypeVar("F", bound=Callable[..., Any])


def progress(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def percentile(sorted_values: Sequence[float], share: float) -> float | None:
    return sorted_values[math.ceil(len(sorted_values) * share) - 1] if sorted_values else None


def percentile_ms(sorted_seconds: Sequence[float], share: float) -> float | None:
    seconds = percentile(sorted_seconds, share)
    return None if seconds is None else round(seconds * 1000, 2)


class Errors:
    """Counts all, and shows the first."""

    def __init__(self) -> None:
        self.count = 0

    def add(self, what: object, count: int = 1) -> None:
        if count and not self.count:
            progress(f"First error: {what}")
        self.count += count


def common_flags(command: F) -> F:
    server = click.option(
        "--server", help="Aim at your own deployment. It keeps the run's players and matches."
    )
    return server(click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")(command))


def measured(
    run: Callable[[Target], Coroutine[Any, Any, Figures]], server: str | None, serve_flags: Sequence[str] = ()
) -> Figures:
    # The collector's pauses would be charged to the server as latency.
    gc.set_threshold(200_000, 50, 100)
    try:
        with aimed_at(server, serve_flags) as target:
            return uvloop.run(run(target))
    except (SystemFailed, Refusal, OSError) as error:
        raise click.ClickException(f"The run couldn't go on: {str(error) or type(error).__name__}") from None


def show(figures: Figures, as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps(figures))
        return
    for name, value in figures.items():
        click.echo(f"{name:<{max(map(len, figures))}}  {json.dumps(value)}")
