"""Makes the site's own files smaller to download. A board's files are sent as they were written.

rjsmin would change the text in nested template literals, and rcssmin drops the space in `--dark: ;`.
"""

import re
from collections.abc import Mapping

_ALL_STYLES = "styles/all.css"
_STYLE_LINK = re.compile(rb'<link rel="stylesheet" href="/static/(styles/[\w-]+\.css)" />\s*')
_INDENTS = re.compile(rb"^ +", re.MULTILINE)
_COMMENT_LINES = re.compile(rb"^(?://[^\n]*|/\*(?:(?!\*/).)*\*/)$", re.MULTILINE | re.DOTALL)


def _trimmed(name: str, body: bytes) -> bytes:
    """Lines keep their numbers, for errors' sake, and a library keeps its licence."""
    if not name.endswith((".js", ".css")) or name.startswith("vendor/"):
        return body
    return _COMMENT_LINES.sub(lambda comment: b"\n" * comment[0].count(b"\n"), _INDENTS.sub(b"", body))


def for_download(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """With no indents or lines of comment, and with the page's style sheets as one file."""
    sent = {name: _trimmed(name, body) for name, body in files.items()}
    page = sent["index.html"]
    sent[_ALL_STYLES] = b"".join(sent[name.decode()] for name in _STYLE_LINK.findall(page))
    link = f'<link rel="stylesheet" href="/static/{_ALL_STYLES}" />'.encode()
    sent["index.html"] = _STYLE_LINK.sub(b"", page).replace(b"</head>", link + b"</head>")
    return sent
