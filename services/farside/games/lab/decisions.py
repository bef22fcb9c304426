"""A match file as rows of the table of decisions. docs/research.md lists the columns, which are public."""

from collections.abc import Iterator

import msgspec

from farside.games.analysis.value import shares_of
from farside.games.lab.replaying import replayed
from farside.games.lab.verification import verify
from farside.games.match_file import MatchFile
from farside.games.referee.rulebook import to_json


def decisions_in(file: MatchFile) -> Iterator[bytes]:
    """A line of JSON for each move that a seat chose. Raises BadMatchFile, before it gives any."""
    header, setup, result = file.header, file.header.setup, verify(file).result
    shares, options = shares_of(result), msgspec.json.encode(setup.options, order="sorted").decode()
    before: list[tuple[object, object, bool]] = []
    for step, (entry, match) in enumerate(replayed(file), 1):
        if entry.command == "move" and (seat := entry.seat) is not None:
            view, offers, awaited = before[seat]
            row = {
                "match_id": header.match_id,
                "game": setup.game,
                "rules_version": setup.rules_version,
                "options": options,
                "seats": setup.seats,
                "step": step,
                "at_ms": entry.at,
                "seat": seat,
                "player": header.players[seat].name,
                "bot": bool(header.players[seat].bot),
                "awaited": awaited,
                "view": _text(view),
                "offers": _text(offers),
                "move": _text(entry.move),
                "rank": result.ranks[seat],
                "score": result.scores[seat],
                "win_share": shares[seat],
                "ending": result.ending,
            }
            yield to_json(row) + b"\n"
        views, prompts = match.position.views, match.position.prompts
        before = [(views[each], match.offers(each), each in prompts) for each in range(setup.seats)]


def _text(value: object) -> str:
    """JSON as text gives a column one type, whatever the game."""
    return to_json(value).decode()
