"""Checks of what people type, shared by every service."""

import unicodedata

from farside.runtime.refusals import Refusal

NAME_CHARACTERS_MAX = 40
REASON_CHARACTERS_MAX = 500
REQUEST_ID_CHARACTERS_MAX = 128


def clean_line(text: str, what: str, characters_max: int, *, optional: bool = False) -> str:
    """Text on one line, with its spaces tidied. `what` begins a refusal, as in "A name"."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    # Zero-width joiners belong in some scripts and emoji. Other unseen characters act on a reader's screen.
    kinds = [unicodedata.category(character) for character in text if character not in "\u200c\u200d"]
    if any(kind in ("Cc", "Cf", "Cs") for kind in kinds):
        raise Refusal("bad_request", f"{what} can't hold control characters.")
    if not optional and not any(kind[0] in "LNPS" for kind in kinds):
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


def page_limit(asked: int, default: int = 50, most: int = 200) -> int:
    if not 0 <= asked <= most:
        raise Refusal("bad_request", f"limit must be from 1 to {most}.")
    return asked or default
