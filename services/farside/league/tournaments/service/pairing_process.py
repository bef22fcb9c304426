"""A pairing worker. It reads a tournament's records, one a line, and writes the event that follows them."""

import sys

import msgspec

from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine.drafting import draft
from farside.league.tournaments.machine.evolve import evolve

LENGTH_BYTES = 8


def framed(body: bytes) -> bytes:
    return len(body).to_bytes(LENGTH_BYTES) + body


def _work() -> None:
    read_records = msgspec.json.Decoder(ev.Record).decode_lines
    while length := int.from_bytes(sys.stdin.buffer.read(LENGTH_BYTES)):
        created, *later = read_records(sys.stdin.buffer.read(length))
        state = evolve(None, created)
        for record in later:
            evolve(state, record)
        sys.stdout.buffer.write(framed(msgspec.json.encode(draft(state))))
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _work()
