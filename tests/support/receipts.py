"""Offline matches with their files and receipts, as a server and an honest client would make them."""

import io
import json

import msgspec

from farside.games import match_file
from farside.games.kit import Dice, random_move
from farside.games.lab.verification import verify
from farside.games.referee import Match, frame_of
from farside.games.referee.entry import bit
from farside.games.referee.rulebook import to_json
from farside.receipts import receipt
from farside.receipts.keeper import Keeper

NAMES = ("Ada", "Bo", "Cy", "Di")


def plain(value):
    return msgspec.json.decode(to_json(value))


def verified(lines, *receipts, **settings):
    """`lines` are text or plain JSON, and `receipts` are text."""
    text = "\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines)
    file = match_file.read(io.BytesIO(text.encode()))
    return verify(file, receipts=[receipt.read(each) for each in receipts], **settings)


def play_on(recorded, moves, dice=None):
    """Random moves by whoever is awaited, a second apart."""
    dice, match = dice or Dice(b"moves"), recorded.match
    for _ in range(moves):
        if not match.result:
            seat = min(match.position.prompts)
            recorded.play(seat, random_move(match.offers(seat), dice), at=match.position.now + 1_000)
    return recorded


class Hosted:
    """Anything with `rules`, `setup` and `entries`, as it would have been served."""

    def __init__(self, rules, setup, entries):
        self.rules, self.setup, self.entries = rules, setup, entries
        self.players = [match_file.FilePlayer(f"p{seat}", NAMES[seat]) for seat in range(setup.seats)]

    @classmethod
    def of(cls, recorded):
        return cls(recorded.rules, recorded.setup, recorded.entries)

    @property
    def lines(self):
        data = match_file.write(self.setup, self.entries, match_id="m1234567", players=self.players)
        return [json.loads(line) for line in data.splitlines()]

    def description(self, seat):
        setup = plain(self.setup)
        terms = match_file.FileHeader(1, "m1234567", self.setup, "", tuple(self.players), 0).terms
        return {name: setup[name] for name in ("game", "rules_version", "options")} | {
            "match_id": "m1234567",
            "created_ms": 0,
            "clock": msgspec.structs.asdict(self.setup.clock),
            "players": plain(self.players),
            "ready_check_seats": list(self.setup.unready),
            "seed_hash": self.setup.seed_hash,
            "setup_hash": terms.hash,
            "status": "running",
            "seat": seat,
        }

    def notes(self, seat, connected=lambda frame: True):
        """What a client sends and gets. The frame after a gap holds the news that it missed."""
        match, news, after = Match.blank(self.rules, self.setup), [], 0
        for entry in self.entries:
            is_own = entry.seat == seat and entry.command in ("move", "resign") and not entry.cause
            if is_own and after == match.position.frames[seat]:
                yield "sent", entry.number, plain(entry.move)
            match.fold([entry])
            if entry.told & bit(seat):
                news.append(entry)
                if connected(number := match.position.frames[seat]):
                    yield "frame", plain(frame_of(match, seat, news)), after
                    news, after = [], number

    def keeper(self, seat, notes=None):
        keeper = Keeper()
        keeper.note_match(self.description(seat))
        for kind, *note in self.notes(seat) if notes is None else notes:
            keeper.note_frame(*note) if kind == "frame" else keeper.note_sent(*note, answered=True)
        return keeper

    def receipt(self, seat, notes=None):
        return receipt.write(self.keeper(seat, notes).receipt())
