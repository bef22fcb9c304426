"""Text that a terminal shows, and never obeys."""

import re

from farside.text import isolated

# Control characters, line separators, bidirectional overrides and lone surrogates.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def one_line(text: str) -> str:
    """Each character that a terminal would act on becomes its JSON escape, and the rest stays in place."""
    return isolated(_ACTIVE.sub(lambda found: f"\\u{ord(found[0]):04x}", text))
