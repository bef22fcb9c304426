"""The options that rated play starts from."""

import json
from typing import Any

from farside.v1.table_pb2 import Game


def rated_options(game: Game, variant: str = "") -> dict[str, Any]:
    """The game's `ranked` preset, with any variant's options over it."""
    presets = {preset.name: preset.options for preset in game.presets}
    return {**json.loads(presets.get("ranked") or "{}"), **json.loads(presets.get(variant) or "{}")}
