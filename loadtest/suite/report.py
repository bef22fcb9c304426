"""The suite's figures as one HTML page."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape

from loadtest.suite.plots import Bar, bar_chart, number
from loadtest.suite.targets import CPU, TargetResult, judge
from loadtest.suite.trials import MATCH_COUNTS, OURS, PACES, PEERS, Results, Trial

WORDS = {True: "met", False: "MISSED", None: "not measured"}
_STYLE = """
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
body { max-width: 64rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; margin: .5rem 0 }
th, td { padding: .25rem 1.2rem .25rem 0; border-bottom: 1px solid #8884; text-align: left }
.plots { display: grid; gap: 1.5rem; grid-template-columns: repeat(auto-fill, minmax(20rem, 1fr)) }
figure { margin: 0 } figcaption { font-weight: 600 } text { fill: currentColor; font-size: 14px }
.ours { fill: #2f7de1 } .other { fill: #9aa1ab }
"""


def target_row(verdict: TargetResult) -> list[str]:
    figure, bound = ("?" if each is None else number(each) for each in (verdict.figure, verdict.bound))
    basis = f" ({verdict.basis})" if verdict.basis else ""
    return [verdict.measure, figure, f"{verdict.relation} {bound}{basis}", WORDS[verdict.met]]


def _table(rows: Iterable[Sequence[str]], head: Sequence[str] = ()) -> str:
    def line(cells: Sequence[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    return f"<table>{line(head, 'th') if head else ''}{''.join(line(row, 'td') for row in rows)}</table>"


def _plots(results: Results) -> Iterator[str]:
    def chart(title: str, bars: Iterable[tuple[str, str, str]]) -> str:
        """Each bar is a label, a trial and one of its figures."""
        found = [(label, results.get(trial, {}), name) for label, trial, name in bars]
        drawn = [
            Bar(label, of[name], "peer" not in of) for label, of, name in found if of.get(name) is not None
        ]
        return bar_chart(title, drawn)

    for title, count, name in (
        ("Moves a second, 500 matches", 500, "moves_per_s"),
        ("Server CPU µs a move, 500 matches", 500, CPU),
        ("Median ms, one match", 1, "p50_ms"),
        ("p99 ms, 50 matches", 50, "p99_ms"),
    ):
        yield chart(title, ((server, f"{server} {count}", name) for server in (OURS, *PEERS)))
    loads = [(f"{count:,} at once", f"{OURS} {count}") for count in (*MATCH_COUNTS, 5_000)]
    yield chart("Moves a second, by matches", ((*load, "moves_per_s") for load in loads))
    loads = [*loads[2:], ("late in a long match", "late"), ("100,000 stored", "stored")]
    yield chart("Server CPU µs a move, as things grow", ((*load, CPU) for load in loads))
    paces = ((f"{rate:,}/s, {p}", f"paced {rate}", f"{p}_ms") for rate in PACES for p in ("p50", "p99"))
    yield chart("Latency in ms at a fixed rate", paces)
    shares = results.get(f"{OURS} 500", {}).get("cpu_us_per_move_by_process", {})
    yield bar_chart("Where a move's CPU µs go", [Bar(*each) for each in shares.items() if each[1] >= 2])
    viewers = {"players, unwatched": "unwatched_player_", "players, watched": "player_", "watchers": ""}
    yield chart("p99 ms with spectators", ((who, "spectators", f"{of}p99_ms") for who, of in viewers.items()))


def page(
    machine: Mapping[str, str], trials: Sequence[Trial], results: Results, failed: Mapping[str, str]
) -> str:
    runs = []
    for trial in trials:
        command = trial.command if trial.of_peer else f"python -m loadtest {trial.command}"
        figures = _table((name, json.dumps(value)) for name, value in results.get(trial.name, {}).items())
        failure = f" <strong>Failed. {escape(failed[trial.name])}</strong>" if trial.name in failed else ""
        runs.append(f"<details><summary><code>{escape(command)}</code>{failure}</summary>{figures}</details>")
    targets = _table(map(target_row, judge(results)), ("Measure", "Figure", "Target", "Verdict"))
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width"><title>Farside load report</title>'
        f"<style>{_STYLE}</style><h1>Farside load report</h1>{_table(machine.items())}"
        f'<h2>Targets</h2>{targets}<h2>Plots</h2><div class="plots">{"".join(_plots(results))}</div>'
        f"<h2>Runs</h2>{''.join(runs)}</html>\n"
    )
