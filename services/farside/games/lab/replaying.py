"""A match file's frames, as a server's replay gives them."""

from collections.abc import Iterator

from farside.games.kit import Viewer
from farside.games.match_file import MatchFile
from farside.games.referee import Match, frame_of
from farside.games.referee.entry import AnyEntry, bit
from farside.games.referee.rulebook import to_json
from farside.games.registry import rulebook


def replayed(file: MatchFile) -> Iterator[tuple[AnyEntry, Match]]:
    """Folds a file's entries, deciding nothing. Yields each with the match just after it."""
    setup = file.header.setup
    rules = rulebook(setup.game, setup.rules_version)
    match = Match.blank(rules, setup)
    for _, stored in file.entries():
        entry = rules.entries.decode(to_json(stored))
        match.fold([entry])
        yield entry, match


def frames_in(file: MatchFile, viewer: Viewer) -> Iterator[tuple[int, bytes]]:
    """Each step, from 1, at which the viewer was sent a frame, with the frame as JSON."""
    for step, (entry, match) in enumerate(replayed(file), 1):
        if entry.told & bit(viewer):
            yield step, to_json(frame_of(match, viewer, [entry]))
