"""Whatever is sent as a move, as options or as a match file is taken or refused, with no crash."""

import io
import json
from contextlib import suppress

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from farside.games import match_file
from farside.games.kit import BadOptions
from farside.games.lab.verification import verify
from farside.games.referee import Match, set_up
from farside.games.referee.rulebook import to_json
from farside.games.registry import rulebook
from farside.rules.jobs import command
from farside.rules.states import pack
from farside.runtime import proto_json
from farside.runtime.public_api import public_services
from farside.runtime.refusals import Refusal
from farside.v1.rules_pb2 import Job, Verdict
from tests.support.games import OUR_GAMES
from tests.support.playthroughs import begin
from tests.support.records import kept_match
from tests.support.selection import example_count

seeded = settings(max_examples=example_count(120), derandomize=True, deadline=None, database=None)
every_game = pytest.mark.parametrize("game", OUR_GAMES)
EDGES = st.sampled_from(
    [-1, 0, 1, 2, 3, 7, 26, 99, 10**6, 2**63, -(2**63) - 1, 0.5, 1e308, "", "A1", "\0", "@#/#"]
)
VALUES = st.recursive(
    EDGES | st.none() | st.booleans() | st.integers() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["kind", "name", "shape", "x"]), inner)
    ),
    max_leaves=5,
)
REQUESTS = [method.input_type for service in public_services() for method in service.methods]


def mutated(data, value):
    """`value`, with one part of it replaced or left out."""
    if isinstance(value, dict | list) and value and data.draw(st.integers(0, 7)):
        place = data.draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
        copy = value.copy()
        if data.draw(st.integers(0, 5)):
            copy[place] = mutated(data, value[place])
        else:
            del copy[place]
        return copy
    return data.draw(VALUES)


@every_game
def test_moves(game):
    rules, turns = rulebook(game), []
    _, match, entries = begin(rules.game, 3)
    state = b""
    for entry in entries:
        if entry.command == "move" and len(turns) < 300:
            turns.append((state, entry))
        state = pack(match)[0]

    @seeded
    @given(st.sampled_from(turns), st.data())
    def check(turn, data):
        state, entry = turn
        good = to_json(entry.move)
        move = data.draw(
            st.binary(max_size=20) | st.just(json.dumps(mutated(data, json.loads(good))).encode())
        )
        job = Job(
            kind=Job.KIND_PLAY, state=state, viewer=entry.seat, number=entry.number, move=move, at_ms=entry.at
        )
        command(rules, job, verdict := Verdict())
        assert (verdict.refusal.code, len(verdict.entries)) in (("", 1), ("illegal_move", 0))

    check()


@every_game
@seeded
@given(st.data())
def test_options(game, data):
    rules = rulebook(game)
    usual = msgspec.to_builtins(rules.options_type())
    options = mutated(
        data, json.loads(json.dumps(usual | data.draw(st.sampled_from([{}, *rules.game.trials]))))
    )
    clock = data.draw(st.none() | st.dictionaries(st.sampled_from(["per_move_s", "bank_s", "x"]), VALUES))
    with suppress(BadOptions):
        match = Match.blank(rules, set_up(rules, data.draw(st.integers(1, 4)), bytes(32), options, clock))
        assert match.start().told


@every_game
@settings(seeded, max_examples=example_count(40))
@given(st.data())
def test_match_files(game, data):
    text = kept_match(game, 1).read_bytes()
    lines = [json.loads(line) for line in text.splitlines()]
    at = data.draw(st.integers(0, len(text)))
    torn = text[:at] + data.draw(st.binary(max_size=4)) + text[at + data.draw(st.integers(0, 4)) :]
    changed = mutated(data, lines)
    for file in (
        torn,
        "\n".join(map(json.dumps, changed if isinstance(changed, list) else [changed])).encode(),
    ):
        with suppress(match_file.BadMatchFile):
            verified = verify(match_file.read(io.BytesIO(file)))
            assert list(verified.result.ranks) == lines[-1]["result"]["ranks"]


@settings(seeded, max_examples=example_count(600))
@given(st.sampled_from(REQUESTS), st.data())
def test_requests(request_type, data):
    blank = proto_json.to_plain(request_type._concrete_class())
    with suppress(Refusal):
        message = proto_json.from_plain(
            request_type._concrete_class, proto_json.parse_json(json.dumps(mutated(data, blank)))
        )
        assert proto_json.from_plain(type(message), proto_json.to_plain(message)) == message
