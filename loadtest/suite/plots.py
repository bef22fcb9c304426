"""Bar charts as inline SVG, so that the report is one file that needs nothing."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

_LABELS_PX, _BARS_PX, _FIGURES_PX, _ROW_PX = 170, 230, 70, 24


class Bar(NamedTuple):
    label: str
    value: float
    ours: bool = True


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def bar_chart(title: str, bars: Sequence[Bar]) -> str:
    """Nothing, if there are no bars."""
    if not bars:
        return ""
    longest = max(bar.value for bar in bars) or 1
    rows = []
    for row, bar in enumerate(bars):
        top, length = row * _ROW_PX, max(1, round(_BARS_PX * bar.value / longest))
        rows.append(
            f'<text x="{_LABELS_PX - 8}" y="{top + 16}" text-anchor="end">{escape(bar.label)}</text>'
            f'<rect class="{"ours" if bar.ours else "other"}" x="{_LABELS_PX}" y="{top + 3}"'
            f' width="{length}" height="{_ROW_PX - 6}" rx="2"/>'
            f'<text x="{_LABELS_PX + length + 6}" y="{top + 16}">{number(bar.value)}</text>'
        )
    box = f"0 0 {_LABELS_PX + _BARS_PX + _FIGURES_PX} {len(bars) * _ROW_PX}"
    svg = f'<svg viewBox="{box}" role="img" aria-label="{escape(title)}">{"".join(rows)}</svg>'
    return f"<figure><figcaption>{escape(title)}</figcaption>{svg}</figure>"
