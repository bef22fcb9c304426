"""Every script declares every key. One that doesn't fails half-way while its slot moves between primaries."""

import ast
import re
from pathlib import Path

import pytest
import redis

import farside.store
from farside.store import streams
from farside.store.commands import SEVERAL_KEYS, keys_in
from farside.store.connection import Store
from farside.store.league import chat, tickets

STORE = Path(farside.store.__file__).parent
SCRIPTS = {path.stem: path.read_text() for path in STORE.rglob("*.lua")}
FORWARDING = {"append", "say"}
"""These run commands that their caller gives. Each must be run in the test of what scripts really touch."""
SEVERAL = {
    "DEL": ("a", "b"),
    "UNLINK": ("a", "b"),
    "EXISTS": ("a", "b"),
    "MGET": ("a", "b"),
    "SUNIONSTORE": ("a", "b", "c"),
    "ZUNIONSTORE": ("a", 2, "b", "c", "WEIGHTS", 0, 0),
    "ZINTER": (2, "a", "b", "WITHSCORES"),
    "EVAL": ("return 1", 2, "a", "b", "word"),
    "EVALSHA": ("0" * 40, 1, "a", "word"),
    "XREAD": ("BLOCK", 1, "STREAMS", "a", "b", "0", "0"),
}


@pytest.fixture
def server(redis_url):
    with redis.Redis.from_url(redis_url, protocol=2, decode_responses=True) as client:
        client.response_callbacks.clear()
        yield client


def keys_taken_by(server, name):
    """By Redis's own table: "none", "one" as its first argument, or "several". None if it is no command."""
    (info,) = server.execute_command("COMMAND", "INFO", name)
    if info is None:
        return None
    first, last = info[3:5]
    if "movablekeys" in info[2] or (first, last) not in ((0, 0), (1, 1)):
        return "several"
    return "one" if first else "none"


def calls_in(text):
    """The arguments of each redis.call, as they are written."""
    for found in re.finditer(r"redis\.p?call\b\s*(.)", text):
        words, depth = [""], 0
        for character in text[found.end() :] if found[1] == "(" else "":
            depth += (character in "([{") - (character in ")]}")
            if depth < 0:
                break
            if character == "," and not depth:
                words.append("")
            else:
                words[-1] += character
        yield [word.strip() for word in words]


def undeclared(server, text, *, forwards=False):
    text = re.sub(r"--.*", "", text)

    def is_declared(word):
        if re.fullmatch(r"KEYS\[[^]]+]|unpack\(KEYS\b[^()]*\)", word):
            return True
        values = re.findall(rf"\b{re.escape(word)}\b[\w, ]*=(?!=) *(.*)", text) if word.isidentifier() else []
        return bool(values) and all(re.fullmatch(r"(KEYS\[[^]]+],? *)+", value) for value in values)

    def is_sound(name, *arguments):
        if not re.fullmatch(r"'[A-Z]+'", name):
            return forwards and name.startswith("unpack(ARGV")
        taken = {"none": 0, "one": 1, "several": None}[keys_taken_by(server, name.strip("'"))]
        return all(map(is_declared, arguments[:taken]))

    return [", ".join(words) for words in calls_in(text) if not is_sound(*words)]


def test_every_script_takes_its_keys_from_those_it_declares(server):
    found = {name: undeclared(server, text, forwards=name in FORWARDING) for name, text in SCRIPTS.items()}

    assert {"append", "lease"} <= found.keys()
    assert {name: calls for name, calls in found.items() if calls} == {}


def test_each_way_of_hiding_a_key_is_found(server):
    for text in (
        "redis.call('GET', ARGV[1])",
        "redis.pcall('HGET', KEYS[1] .. ':packed', 'version')",
        "local key = KEYS[1] .. 'x'\nredis.call('GET', key)",
        "local key = KEYS[1]\nkey = ARGV[1]\nredis.call('GET', key)",
        "redis.call('DEL', KEYS[1], 'other')",
        "redis.call(unpack(ARGV))",
        "local call = redis.call\ncall('GET', 'x')",
    ):
        assert len(undeclared(server, text)) == 1, text


def test_the_keys_of_every_command_that_the_store_sends_are_known(server):
    words = {
        first.value
        for path in STORE.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        for first in (getattr(node, "elts", None) or (node.args if isinstance(node, ast.Call) else []))[:1]
        if isinstance(first, ast.Constant) and isinstance(first.value, str) and first.value.isupper()
    }

    assert {word for word in words if keys_taken_by(server, word) == "several"} <= SEVERAL_KEYS.keys()
    for name in SEVERAL_KEYS:
        command = (name, *SEVERAL[name])
        assert list(keys_in(command)) == server.execute_command("COMMAND", "GETKEYS", *command)


async def test_scripts_that_are_given_commands_or_keys_touch_only_what_they_declare(server, redis_url):
    store, declared, touched = Store(redis_url), [], []
    commands = [("SET", "one", 1), ("DEL", "two", "three"), ("ZUNIONSTORE", "four", 1, "five")]
    with redis.Redis.from_url(redis_url) as watching, watching.monitor() as monitor:
        await streams.append(store, [streams.Append("lease", "", s, 0, [b"r"], commands) for s in "ab"])
        await chat.Lines(store).say("room", "all", "ann", "hello", "request")
        await tickets.append(store, 0, b"r", {"ticket": b"ended"}, trims=True)
        await store.call("ECHO", "end")
        while (line := monitor.next_command())["command"] != "ECHO end":
            words = line["command"].split(" ")
            if line["client_type"] == "lua":
                touched += [(key, key in declared) for key in keys_in(words)]
            elif words[0] == "EVALSHA":
                declared = keys_in(words)
    await store.close()

    assert {"b:packed", "five", "farside:{league}:bell", tickets.PREFIX + "ticket"} <= dict(touched).keys()
    assert [key for key, is_declared in touched if not is_declared] == []
