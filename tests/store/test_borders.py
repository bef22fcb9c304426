"""Redis keys and commands live in `store/`. The broker is a second Redis, and has its own two files."""

import ast
import re
from pathlib import Path

import pytest
import redis

import farside

SOURCE = Path(farside.__file__).parent
ALLOWED = ("store/", "v1/", "match/broker.py", "runtime/celery_protocol.py")
SENDERS = {"call", "call_beside", "execute_command"}
STORE_ONLY = {"script", "scripts", "keys_like"}
# Whatever `speaks_redis` finds holds one of these, so most files needn't be parsed.
SUSPECT = re.compile(r"""farside:|["'][A-Z_]+["']|\.(script|keys_like)""")


def is_command(node):
    word = node.value if isinstance(node, ast.Constant) else None
    return isinstance(word, str) and word.isupper() and (word == "DEL" or hasattr(redis.Redis, word.lower()))


def speaks_redis(node):
    match node:
        case ast.Constant(str(text)):
            return text.startswith("farside:") and not text.startswith("farside: ")
        case ast.Call(ast.Attribute(owner, name), arguments):
            sends = name in SENDERS and any(map(is_command, arguments))
            return sends or (name in STORE_ONLY and ast.unparse(owner).endswith("store"))
        case ast.Tuple([first, second, *_]):
            # A tuple of words alone is a list of headings or of HTTP methods.
            return is_command(first) and not isinstance(second, ast.Constant)
    return False


def offending_lines(text):
    if not SUSPECT.search(text):
        return []
    return sorted({node.lineno for node in ast.walk(ast.parse(text)) if speaks_redis(node)})


@pytest.mark.parametrize(
    "line", ['f"farside:{shard}:x"', 'store.call("GET", key)', '[("DEL", key)]', "store.script(ADD, keys)"]
)
def test_a_key_or_a_command_is_recognised(line):
    assert offending_lines(line) == [1]


def test_no_redis_key_or_command_is_outside_the_store():
    names = [path.relative_to(SOURCE).as_posix() for path in SOURCE.rglob("*.py")]
    assert "league/main.py" in names
    found = [
        f"{name}:{line}"
        for name in names
        if not name.startswith(ALLOWED)
        for line in offending_lines((SOURCE / name).read_text(encoding="utf-8"))
    ]
    assert found == []
