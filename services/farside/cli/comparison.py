"""The report of `farside simulate --vary`: a table for each measure, with a plot of the differences."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple
from xml.sax.saxutils import escape

from msgspec import Struct

from farside.cli.terminal.columns import in_columns
from farside.games.lab.comparison import MEANS, Estimate
from farside.games.lab.summary import Summary
from farside.runtime.sanitize import one_line

_TITLES = {
    "moves": "Moves in a match",
    "score": "Mean score",
    "round_limit": "Matches at the round limit",
    "team_wins": "The team's wins",
    "undecided": "Matches with no sole winner",
    "seat": "Seat {}: its share of the decided matches, less an even share",
    "bot": "Wins of {}",
}
_COLUMNS = ("", "Value", "95% interval", "Difference", "95% interval")
_PLOT_COLUMNS = 21
_ROW_PX, _PLOT_PX, _LETTER_PX = 22, 300, 8


class Compared(Struct, frozen=True):
    """One run of a comparison."""

    name: str
    players: int
    options: dict[str, Any]
    summary: Summary
    measures: dict[str, Estimate]
    differences: dict[str, Estimate]
    """From the first run, which has none."""


class _Row(NamedTuple):
    name: str
    value: str
    own_interval: str
    difference: str
    interval: str
    plotted: str
    """What the plot shows, in figures."""
    places: tuple[float, ...]
    """Its low end, value and high end, on a scale from -1 to 1."""


def _panels(runs: Sequence[Compared]) -> Iterator[tuple[str, list[_Row]]]:
    for key in dict.fromkeys(key for run in runs for key in run.measures):
        kind, _, whose = key.partition("/")
        having = [run for run in runs if key in run.measures]
        if kind in ("round_limit", "undecided") and not any(run.measures[key].value for run in having):
            continue
        # A seat is held against an even share, which even a seat that the first variant lacks has.
        is_seat = kind == "seat"
        plots = [_ends(run.measures[key] if is_seat else run.differences.get(key)) for run in having]
        scale = max((abs(end) for ends in plots for end in ends), default=0) or 1
        unit, rows = ".2f" if key in MEANS else ".1%", []
        for run, ends in zip(having, plots, strict=True):
            own = _figures(run.measures[key], "+" * is_seat + unit)
            gap = _figures(run.differences.get(key), f"+{unit}")
            value, interval = own if is_seat else gap
            plotted = f"{value} ({interval})" if interval else value
            rows.append(_Row(run.name, *own, *gap, plotted, tuple(end / scale for end in ends)))
        yield one_line(_TITLES[kind].format(whose)), rows


def _ends(estimate: Estimate | None) -> tuple[float, ...]:
    if estimate is None:
        return ()
    low, value, high = estimate.low, estimate.value, estimate.high
    return (value,) * 3 if low is None or high is None else (low, value, high)


def _figures(estimate: Estimate | None, unit: str) -> tuple[str, str]:
    """Its value and its interval."""
    if estimate is None:
        return "", ""
    interval = "" if estimate.low is None else f"{estimate.low:{unit}} to {estimate.high:{unit}}"
    return f"{estimate.value:{unit}}", interval


def _heading(title: str, runs: Sequence[Compared]) -> list[str]:
    return [
        f"{title}: {runs[0].summary.matches:,} matches of each of {len(runs)} variants, on the same deals.",
        one_line(f"Differences are from {runs[0].name}, with paired 95% intervals."),
        "The plots show the differences, except that a seat's shows how far it is from an even share.",
    ]


def in_words(title: str, runs: Sequence[Compared]) -> str:
    tables = ["\n".join([*_heading(title, runs), "In each plot, o is the figure, and | is 0."])]
    for heading, rows in _panels(runs):
        shown = 5 if any(row.difference for row in rows) else 3
        lines: list[tuple[object, ...]] = [(*_COLUMNS[:shown], "")]
        lines += [(*row[:shown], _bar(row.places)) for row in rows]
        tables.append(f"{heading}\n{in_columns(lines, left=(0, shown))}")
    return "\n\n".join(tables)


def _bar(places: Sequence[float]) -> str:
    if not places:
        return ""
    middle = _PLOT_COLUMNS // 2
    low, value, high = (middle + round(place * middle) for place in places)
    marks = dict.fromkeys(range(low, high + 1), "-") | {middle: "|", value: "o"}
    return "".join(marks.get(column, ".") for column in range(_PLOT_COLUMNS))


def as_svg(title: str, runs: Sequence[Compared]) -> str:
    left = 30 + _LETTER_PX * max(len(run.name) for run in runs)
    middle, parts, y = left + 90 + _PLOT_PX // 2, [], 8

    def text(x: int, words: str, style: str = "") -> None:
        parts.append(f'<text x="{x}" y="{y + 4}" {style}>{escape(one_line(words))}</text>')

    for line in _heading(title, runs):
        y += _ROW_PX
        text(16, line)
    for heading, rows in _panels(runs):
        y += 2 * _ROW_PX
        text(16, heading, 'font-weight="bold"')
        parts.append(f'<path d="M{middle} {y + _ROW_PX // 2}v{_ROW_PX * len(rows)}" stroke="#999"/>')
        for row in rows:
            y += _ROW_PX
            text(16, row.name)
            text(left + 70, row.value, 'text-anchor="end"')
            if row.places:
                low, value, high = (round(middle + place * _PLOT_PX / 2, 1) for place in row.places)
                parts.append(f'<path d="M{low} {y}H{high}" stroke="#4338ca" stroke-width="2"/>')
                parts.append(f'<circle cx="{value}" cy="{y}" r="4" fill="#4338ca"/>')
                text(middle + _PLOT_PX // 2 + 20, row.plotted)
    size = f'width="{middle + _PLOT_PX // 2 + 260}" height="{y + _ROW_PX}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    return "\n".join([opening, '<rect width="100%" height="100%" fill="white"/>', *parts, "</svg>\n"])
