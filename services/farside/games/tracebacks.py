"""Finds the line of a game or a bot that an error came from."""

import traceback
from pathlib import Path

_OURS = tuple(Path(__file__).with_name(name) for name in ("kit", "referee", "lab", "analysis", "registry.py"))


def frame_at_fault(error: BaseException) -> traceback.FrameSummary | None:
    """The last that isn't Farside's own, since a game's mistake is often noticed inside the kit."""
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [each for each in frames if not any(map(Path(each.filename).is_relative_to, _OURS))]
    frame = next(reversed(theirs or frames), None)
    return None if frame is None or frame.filename.startswith("<frozen") else frame


def place_of(error: BaseException | None) -> str:
    """Where an error was raised, as a sentence to add to another."""
    if isinstance(error, SyntaxError) and error.filename:
        return f" See {Path(error.filename).name}, line {error.lineno}."
    frame = frame_at_fault(error) if error else None
    return f" See {Path(frame.filename).name}, line {frame.lineno}, in {frame.name}." if frame else ""
