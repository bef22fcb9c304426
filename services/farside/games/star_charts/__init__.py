"""Star Charts: a small exploration game that hosts David Waldorf's second-marker variant."""

from farside.games.star_charts.game import StarCharts

__all__ = ["StarCharts"]
