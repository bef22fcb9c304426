"""Checks of what people type, shared by every service."""

import re
import unicodedata

from farside.runtime.refusals import Refusal
from farside.text import NAME_CHARACTERS_MAX

REASON_CHARACTERS_MAX = 500
REQUEST_ID_CHARACTERS_MAX = 128
MATCHES_PER_PAGE_MAX = 200
FRAMES_PER_PAGE_MAX = 500

# Phones wrap copied text in embeddings and isolates. Left open, one would reorder whatever follows it.
_WRAPPING = re.compile("[\u202a-\u202c\u2066-\u206f\ufeff\ufff9-\ufffb]")
# Control characters act on a reader's screen, and an override shows letters in an order that they aren't in.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202d\u202e\ud800-\udfff]")
_BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0"


def clean_line(text: str, what: str, characters_max: int, *, optional: bool = False) -> str:
    """Text on one line, with its spaces tidied. `what` begins a refusal, as in "A name"."""
    text = " ".join(unicodedata.normalize("NFC", _WRAPPING.sub("", text)).split())
    if _CONTROL.search(text):
        raise Refusal("bad_request", f"{what} can't hold control characters.")
    kinds = (unicodedata.category(character) for character in text if character not in _BLANK_LETTERS)
    # An emoji that is newer than this Python is unassigned: "Cn".
    if not optional and not any(kind[0] in "LNPS" or kind == "Cn" for kind in kinds):
        raise Refusal("bad_request", f"{what} can't be blank.")
    if len(text) > characters_max:
        raise Refusal("bad_request", f"{what} has at most {characters_max} characters.")
    return text


def clean_name(name: str) -> str:
    return clean_line(name, "A name", NAME_CHARACTERS_MAX)


def clean_reason(reason: str) -> str:
    return clean_line(reason, "A reason", REASON_CHARACTERS_MAX, optional=True)


def check_request_id(request_id: str) -> None:
    if len(request_id) > REQUEST_ID_CHARACTERS_MAX:
        raise Refusal("bad_request", f"request_id has at most {REQUEST_ID_CHARACTERS_MAX} characters.")


def check_range(name: str, value: float, most: int) -> None:
    if not 0 <= value <= most:
        raise Refusal("bad_request", f"{name} must be from 0 to {most}.")


def page_limit(asked: int, default: int = 50, most: int = 200) -> int:
    if not 0 <= asked <= most:
        raise Refusal("bad_request", f"limit must be from 1 to {most}.")
    return asked or default


def page_slice(offset: int, limit: int) -> slice:
    if offset < 0:
        raise Refusal("bad_request", "offset can't be negative.")
    return slice(offset, offset + page_limit(limit))
