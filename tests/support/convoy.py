"""The game in docs/partnerships.md, as another package would have it."""

import importlib
import re
import sys
from pathlib import Path

from tests.support import outside_packages

PAGE = Path(__file__).parents[2] / "docs" / "partnerships.md"


def listings(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE.read_text(), re.S | re.M)


def load(folder):
    """The guide's code as a module, and the environment in which its game is installed."""
    (source := folder / "source").mkdir()
    (source / "convoy.py").write_text(listings("python")[0])
    sys.modules.pop("convoy", None)
    sys.path.insert(0, str(source))
    try:
        guide = importlib.import_module("convoy")
    finally:
        sys.path.remove(str(source))
    return guide, outside_packages.install(folder, guide.Convoy)
