"""The report of `farside simulate --vary`: a table for each measure, with a plot of the differences."""

from collections.abc import Callable, Iterator, Sequence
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
    difference: str
    interval: str
    places: tuple[float, ...]
    """The difference's low end, value and high end, on a scale from -1 to 1."""


def _panels(runs: Sequence[Compared]) -> Iterator[tuple[str, list[_Row]]]:
    for key in dict.fromkeys(key for run in runs for key in run.measures):
        kind, _, whose = key.partition("/")
        having = [run for run in runs if key in run.measures]
        if kind in ("round_limit", "undecided") and not any(run.measures[key].value for run in having):
            continue
        gaps = [run.differences[key] for run in having if key in run.differences]
        scale = max((abs(end) for gap in gaps for end in _ends(gap)), default=0) or 1
        unit = ".2f" if key in MEANS else ".1%"
        signed = f"{{:+{unit}}}".format
        plain = signed if kind == "seat" else f"{{:{unit}}}".format
        rows = [
            _Row(run.name, plain(run.measures[key].value), *_gap(run.differences.get(key), signed, scale))
            for run in having
        ]
        yield one_line(_TITLES[kind].format(whose)), rows


def _ends(gap: Estimate) -> tuple[float, float, float]:
    return (gap.value,) * 3 if gap.low is None or gap.high is None else (gap.low, gap.value, gap.high)


def _gap(
    gap: Estimate | None, signed: Callable[[Any], str], scale: float
) -> tuple[str, str, tuple[float, ...]]:
    if gap is None:
        return "", "", ()
    interval = "" if gap.low is None else f"{signed(gap.low)} to {signed(gap.high)}"
    return signed(gap.value), interval, tuple(end / scale for end in _ends(gap))


def _heading(title: str, runs: Sequence[Compared]) -> list[str]:
    return [
        f"{title}: {runs[0].summary.matches:,} matches of each of {len(runs)} variants, on the same deals.",
        one_line(f"Differences are from {runs[0].name}, with paired 95% intervals."),
    ]


def in_words(title: str, runs: Sequence[Compared]) -> str:
    tables = [
        "\n".join([*_heading(title, runs), "In the plots, o is the difference, and | is no difference."])
    ]
    for heading, rows in _panels(runs):
        lines = [("", "Value", "Difference", "95% interval", "")]
        lines += [(*row[:4], _bar(row.places)) for row in rows]
        tables.append(f"{heading}\n{in_columns(lines, left=(0, 4))}")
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
                text(middle + _PLOT_PX // 2 + 20, row.difference + (row.interval and f" ({row.interval})"))
    size = f'width="{middle + _PLOT_PX // 2 + 260}" height="{y + _ROW_PX}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    return "\n".join([opening, '<rect width="100%" height="100%" fill="white"/>', *parts, "</svg>\n"])
