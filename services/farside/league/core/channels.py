"""Posts for a Discord or Slack channel, in each service's markup and within its limits. Pure.

All of a post's words are treated as somebody's text, so none of them can ping, link or format.
"""

import re
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import msgspec

from farside.league.core.receivers import service_of
from farside.runtime.refusals import Refusal

DISCORD_CONTENT_MAX = 2_000
SLACK_SECTION_MAX, SLACK_HEADER_MAX = 3_000, 150
MESSAGES_PER_POST_MAX = 6
TITLE_MAX = 300
LINK_MAX = 300

_SUPPRESS_EMBEDS = 1 << 2
_SPARE = 40
"""For a part's number, the marks around the title, and the count of what is left out."""
_JOINER = "\u2060"
"""It can't be seen, and keeps a mention or an address from being recognised."""
_LIVE = re.compile(r"@(?=\S)|:(?=//)|(?<=\w)\.(?=[^\W\d]{2})")
_DISCORD_MARKS = re.compile(r"[\\*_~`|<>\[\]#]|^[-+]|:(?=[\w+-]+:)")
_DISCORD_LIST = re.compile(r"^(\d+)\.(?= )")
_HOOK_PATHS = {
    "discord": re.compile(r"/api(/v\d+)?/webhooks/\d+/[\w-]+/?"),
    "slack": re.compile(r"/services(/\w+){3}/?"),
}


class Post(NamedTuple):
    title: str
    lines: list[str]
    path: str
    """Of the page that has the rest."""
    moment: tuple[str, int] = ("", 0)
    """Words such as "Starts", and a Unix time in milliseconds that each reader sees in their own zone."""


def service_for(url: str, named: str) -> str:
    """Whose posts a webhook gets: "discord" or "slack", or "" for signed JSON."""
    named = named.strip().lower()
    if named not in ("", "json", *_HOOK_PATHS):
        raise Refusal("bad_request", "A webhook's service must be discord, slack or json.")
    if named or not url:
        return named if url and named != "json" else ""
    service, path = service_of(url) or "", urlsplit(url).path
    if service in _HOOK_PATHS and _HOOK_PATHS[service].fullmatch(path):
        return service
    # The hooks of Slack's workflows take any JSON.
    if service == "discord" or (service == "slack" and not path.startswith(("/triggers/", "/workflows/"))):
        raise Refusal(
            "bad_request",
            f"That is a page of {service.title()}, and not a webhook's address. A webhook's looks like "
            "https://discord.com/api/webhooks/ID/TOKEN or https://hooks.slack.com/services/T/B/TOKEN.",
        )
    return ""


def bodies(service: str, post: Post, home: str) -> list[bytes]:
    """The messages that carry a post. `home` is the site's address, without which there is no link."""
    link = home + post.path if home and len(home + post.path) <= LINK_MAX else ""
    messages = _for_discord(post, link) if service == "discord" else _for_slack(post, link)
    return [msgspec.json.encode(each) for each in messages]


def _for_discord(post: Post, link: str) -> Iterator[dict[str, Any]]:
    words, at_ms = post.moment
    title = _fitted(post.title, _discord_text, TITLE_MAX)
    foot = [f"{words} <t:{at_ms // 1000}:F>"] * bool(at_ms) + [f"<{link}>"] * bool(link)
    room = DISCORD_CONTENT_MAX - _SPARE - _length("\n".join([title, *foot]))
    for part, lines, is_last in _parts(post.lines, _discord_text, room):
        content = "\n".join([f"**{title}{part}**", *lines, *foot * is_last])
        yield {"content": content, "allowed_mentions": {"parse": []}, "flags": _SUPPRESS_EMBEDS}


def _for_slack(post: Post, link: str) -> Iterator[dict[str, Any]]:
    words, at_ms = post.moment
    title = _fitted(post.title, _slack_text, SLACK_HEADER_MAX - len(" (1 of 6)"))
    foot = [f"<{link}|Open in Farside>"] * bool(link)
    if at_ms:
        in_utc = datetime.fromtimestamp(at_ms // 1000, UTC).strftime("%Y-%m-%d %H:%M UTC")
        foot.insert(0, f"{words} <!date^{at_ms // 1000}^{{date_long}} at {{time}}|{in_utc}>")
    for part, lines, is_last in _parts(post.lines, _slack_text, SLACK_SECTION_MAX - _SPARE):
        blocks: list[dict[str, Any]] = [
            {"type": kind, "text": {"type": "plain_text", "text": text, "emoji": False}}
            for kind, text in (("header", title + part), ("section", "\n".join(lines)))
            if text.strip()
        ]
        if foot and is_last:
            ours = [{"type": "mrkdwn", "text": each, "verbatim": True} for each in foot]
            blocks.append({"type": "context", "elements": ours})
        # `text` is for notifications and screen readers.
        text = "\n".join([title + part, *lines])
        yield {"text": text, "mrkdwn": False, "unfurl_links": False, "blocks": blocks}


def _inert(text: str) -> str:
    return _LIVE.sub(lambda mark: mark[0] + _JOINER, " ".join(text.split()))


def _discord_text(text: str) -> str:
    return _DISCORD_LIST.sub(r"\1\\.", _DISCORD_MARKS.sub(r"\\\g<0>", _inert(text)))


def _slack_text(text: str) -> str:
    return _inert(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _length(text: str) -> int:
    """An emoji counts as two, which is the most that a service can take it for."""
    return len(text.encode("utf-16-le")) // 2


def _fitted(text: str, escape: Callable[[str], str], room: int) -> str:
    """It is cut before it is escaped, so that no escape is cut in half."""
    escaped = escape(text)
    while _length(escaped) > room:
        text = text[: min(room, len(text) * 9 // 10)]
        escaped = escape(text + "…")
    return escaped


def _parts(
    lines: list[str], escape: Callable[[str], str], room: int
) -> Iterator[tuple[str, list[str], bool]]:
    """For each message: its number in words, its lines, and whether it is the last. No line is split."""
    parts: list[list[str]] = [[]]
    left = room
    for count, line in enumerate(lines):
        line = _fitted(line, escape, room - 1)
        if _length(line) >= left:
            if len(parts) == MESSAGES_PER_POST_MAX:
                parts[-1].append(f"…and {len(lines) - count} more.")
                break
            parts.append([])
            left = room
        parts[-1].append(line)
        left -= _length(line) + 1
    for number, part in enumerate(parts, 1):
        yield f" ({number} of {len(parts)})" if len(parts) > 1 else "", part, number == len(parts)
