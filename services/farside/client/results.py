"""Reads an answer as one of the client's types."""

from typing import Any, TypeVar

import msgspec

from farside.runtime.refusals import Refusal

T = TypeVar("T")
Move = dict[str, Any]
"""A move, or an offer, as plain JSON."""


def typed(plain: Any, kind: type[T]) -> T:
    try:
        return msgspec.convert(plain, kind)
    except msgspec.ValidationError as error:
        raise Refusal("internal", f"The server's answer can't be read: {error}.") from None
