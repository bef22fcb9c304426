"""The fixtures that outside packages get too. `system` is the whole suite's, from tests/conftest.py."""

from farside.testing.plugin import browser, visit

__all__ = ["browser", "visit"]
