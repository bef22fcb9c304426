"""The receipt's file: one JSON object. This is a stored format: only add to it."""

import json
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from farside.receipts.canonical import digest
from farside.receipts.terms import Terms

FORMAT = 1
RECEIPT_BYTES_MAX = 16 * 2**20
STRETCHES_MAX = 2_000
SENT_MAX = 20_000

Count = Annotated[int, Meta(ge=0, le=2**31)]


class BadReceipt(Exception):
    """The message is a sentence for whoever gave us the receipt."""


class Stretch(Struct, frozen=True):
    """Frames that came one after another. The first held all the events since frame `after`."""

    after: Count
    first: Count
    last: Count
    fields: str
    """A 1 or a 0 for each of the receipt's `fields`: whether views were known to have it by then."""
    news: str
    times: str
    views: str
    """Empty if the views had too many fields to note."""
    words: str

    def __post_init__(self) -> None:
        if not self.after <= self.first <= self.last or not self.first:
            raise ValueError("its frames are out of order")


class Sent(Struct, frozen=True):
    """A move, or with no number a resignation. One that was refused isn't kept."""

    number: int | None
    move: str
    """JSON. A hash wouldn't do, as the server stores a move with its defaults filled in."""
    answered: bool


class ShownResult(Struct, frozen=True):
    ranks: tuple[int, ...]
    scores: tuple[int, ...]
    ending: str
    # A server of release 0.1 gives none of these.
    cause: str = ""
    outcomes: tuple[str, ...] = ()
    tie_break: str = ""


class Receipt(Struct, frozen=True):
    farside_receipt: int
    setup_hash: str
    """As the server published it. Empty if it published none."""
    setup: Terms
    in_play: bool
    """Whether the set-up was noted before the match ended."""
    seat: Count
    names: tuple[str, ...]
    sent: Annotated[tuple[Sent, ...], Meta(max_length=SENT_MAX)] = ()
    fields: tuple[str, ...] = ()
    shown: Annotated[tuple[Stretch, ...], Meta(max_length=STRETCHES_MAX)] = ()
    result: ShownResult | None = None

    def __post_init__(self) -> None:
        if not self.seat < len(self.names) == len(self.setup.players):
            raise ValueError("its seat, its names and its players don't agree")

    def fields_of(self, stretch: Stretch) -> set[str]:
        return {path for path, mark in zip(self.fields, stretch.fields, strict=False) if mark == "1"}


def write(receipt: Receipt) -> str:
    """The checksum tells a damaged receipt from a changed match. It is no signature."""
    fields = msgspec.to_builtins(receipt)
    return msgspec.json.encode(fields | {"checksum": digest(fields)}).decode() + "\n"


def read(data: bytes | str) -> Receipt:
    """Read a receipt however an editor or a shell has saved it. Raises BadReceipt."""
    if len(data) > RECEIPT_BYTES_MAX:
        raise BadReceipt(f"It is over {RECEIPT_BYTES_MAX // 2**20} MiB, the most that a receipt may take.")
    try:
        fields = _read_object(data if isinstance(data, str) else data.decode(json.detect_encoding(data)))
        if fields.pop("checksum", None) != digest(fields):
            raise BadReceipt("It is damaged: it doesn't match its own checksum.")
        return msgspec.convert(fields, Receipt, strict=False)  # Some tools write 1.0 for 1.
    except UnicodeError:
        raise BadReceipt("It isn't text in UTF-8 or UTF-16.") from None
    except RecursionError:
        raise BadReceipt("It is nested too deeply.") from None
    except (msgspec.MsgspecError, ValueError) as error:
        raise BadReceipt(f"It is damaged: {error}.") from None


def _read_object(text: str) -> dict[str, Any]:
    text = text.lstrip("\ufeff").removesuffix("\x1a").strip()
    if not text:
        raise BadReceipt("It is empty.")
    try:
        fields, end = json.JSONDecoder().raw_decode(text)
    except json.JSONDecodeError:
        raise BadReceipt("It isn't whole JSON, so it is cut short, damaged or no receipt.") from None
    version = fields.get("farside_receipt") if isinstance(fields, dict) else None
    if not isinstance(version, int | float):
        is_match_file = isinstance(fields, dict) and "format" in fields and "setup" in fields
        raise BadReceipt("It is a match file, not a receipt." if is_match_file else "It isn't a receipt.")
    if version > FORMAT:
        raise BadReceipt(f"It has format {version}, but this release reads {FORMAT}. Upgrade Farside.")
    if end < len(text):
        raise BadReceipt("It has more text after its end. Each receipt needs a file of its own.")
    return dict(fields)
