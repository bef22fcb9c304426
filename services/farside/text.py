"""People's text, in any script: comparing it, and setting it among other words."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache

NAME_CHARACTERS_MAX = 80

_LEFT_TO_RIGHT_MARK = "\u200e"
_RIGHT_TO_LEFT = {"R", "AL", "AN"}

# Accents, Hebrew and Arabic vowel signs, and emoji variants. The marks of other scripts are parts of letters.
_OPTIONAL = ((0x300, 0x36F), (0x591, 0x5BD), (0x5C1, 0x5C2), (0x64B, 0x655), (0xFE00, 0xFE0F))
# Unicode doesn't split these into a plain letter and an accent.
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "\u0131": "i", "æ": "ae", "œ": "oe", "þ": "th"}
    | {"\u02bb": " ", "\u02bc": " "}
    | {chr(code): "" for first, last in _OPTIONAL for code in range(first, last + 1)}
)


@lru_cache(maxsize=16_384)
def folded(text: str) -> str:
    """Without case, accents, punctuation or unseen characters, for comparing."""
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN)
    kinds = ((letter, unicodedata.category(letter)) for letter in letters)
    kept = "".join(letter if kind[0] in "LMN" else " " for letter, kind in kinds if kind != "Cf")
    return unicodedata.normalize("NFC", " ".join(kept.split()))


@lru_cache(maxsize=16_384)
def name_key(name: str) -> str:
    """The same for two spellings of a name that differ in case, accents or the order of words."""
    return " ".join(sorted(folded(name).split())) or name


def is_found(search: str, text: str) -> bool:
    """Whether the text holds every word of the search. Signs alone, such as an emoji, are sought as typed."""
    words, letters = folded(search).split(), folded(text).replace(" ", "")
    return all(word in letters for word in words) if words else search.strip() in text


def counted(count: int, noun: str) -> str:
    """As in "1 coin" and "3 coins"."""
    return f"{count} {noun}{'' if count == 1 else 's'}"


def listed(words: Sequence[str]) -> str:
    """As in "a, b and c"."""
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def isolated(text: str) -> str:
    """Text to set in a sentence or a row, where right-to-left letters would pull their neighbours around.

    It adds direction marks and not Unicode's isolates, which few terminals know.
    """
    if text.isascii():
        return text
    directions = [each for each in map(unicodedata.bidirectional, text) if each in {"L", *_RIGHT_TO_LEFT}]
    before, after = (
        _LEFT_TO_RIGHT_MARK if _RIGHT_TO_LEFT.intersection(end) else ""
        for end in (directions[:1], directions[-1:])
    )
    return before + text + after
