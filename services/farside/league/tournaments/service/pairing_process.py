"""A pairing worker. It reads a tournament's state or its records, and writes the event that follows."""

import pickle
import sys

import msgspec

from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine.drafting import draft
from farside.league.tournaments.machine.evolve import evolve

LENGTH_BYTES = 8


def framed(body: bytes) -> bytes:
    return len(body).to_bytes(LENGTH_BYTES) + body


def _work() -> None:
    read_record = msgspec.json.Decoder(ev.Record).decode
    while length := int.from_bytes(sys.stdin.buffer.read(LENGTH_BYTES)):
        state = pickle.loads(sys.stdin.buffer.read(length))
        if isinstance(state, list):
            records, state = state, None
            for record in records:
                state = evolve(state, read_record(record))
        sys.stdout.buffer.write(framed(msgspec.json.encode(draft(state))))
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _work()
