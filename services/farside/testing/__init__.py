"""For tests that play a board in a real browser. This module is public surface. See docs/boards.md.

The fixtures are in the pytest plugin `farside.testing.plugin`, which needs the extra `testing`.
"""

from farside.testing.game_table import SIZES, assert_fits, play_at_every_size, play_by_keyboard, play_to_end

__all__ = ["SIZES", "assert_fits", "play_at_every_size", "play_by_keyboard", "play_to_end"]
