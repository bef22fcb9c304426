"""Which games the tests hold to which demands."""

from importlib.metadata import distribution

OUR_GAMES = sorted(each.name for each in distribution("farside").entry_points.select(group="farside.games"))
"""Those of this repository. One that a designer has installed beside them has tests of its own."""
FIRST_SIX = ("celestial-bodies", "deep-scan", "drop-pods", "escape-pod", "hubble", "star-charts")
"""They also have what the guide calls optional: a tutorial, a variant, `Changes` and `bind`."""
