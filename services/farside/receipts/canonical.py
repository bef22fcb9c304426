"""The bytes that are hashed for a JSON value. JavaScript must arrive at the same, in web/receipt/hashes.js.

They are JSON in UTF-8, with no spaces, and with keys in the order of their code points. Languages write
fractions differently, so any number but a whole one below 2**53 is `#` and the hex of its IEEE 754 double.
"""

import hashlib
import math
import re
import struct
from typing import Any

import msgspec

_WHOLE_MAX = 2**53 - 1
_encode = msgspec.json.Encoder(order="sorted").encode
_may_hold_a_double = re.compile(rb"[0-9](?:[.e]|[0-9]{15})").search


def canonical(value: Any) -> bytes:
    data = _encode(value)
    return _encode(_with_doubles(msgspec.json.decode(data))) if _may_hold_a_double(data) else data


def digest(value: Any, before: str = "") -> str:
    """SHA-256, in hex. With the digest `before` it, it is the next step of a running hash."""
    return hashlib.sha256(before.encode() + canonical(value)).hexdigest()


def _with_doubles(value: Any) -> Any:
    if type(value) is dict:
        return {key: _with_doubles(each) for key, each in value.items()}
    if type(value) is list:
        return [_with_doubles(each) for each in value]
    if type(value) not in (int, float):
        return value
    if abs(value) <= _WHOLE_MAX and value == int(value):
        return int(value)
    try:
        double = float(value)
    except OverflowError:
        double = math.inf if value > 0 else -math.inf
    return msgspec.Raw(b"#" + struct.pack(">d", double).hex().encode())
