"""What a receiver's answer to a delivery means, by HTTP's rules and by its service's own. Pure."""

import json
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Literal, NamedTuple
from urllib.parse import parse_qs, urlsplit

SERVICES = ("discord", "slack", "ntfy")
DAY_MS = 86_400_000
PAUSE_MS_MAX = DAY_MS
NTFY_REFILL_MS = 10_000
"""ntfy names no wait. Once a sender's burst is spent, it allows one request in 5 or 10 seconds."""
SLACK_GAP_MS = 1_000
"""Slack takes one message a second, and may disable a hook that goes on sending more."""

_HOSTS = {"discord.com": "discord", "discordapp.com": "discord", "slack.com": "slack", "ntfy.sh": "ntfy"}
_NAMES = {"discord": "Discord", "slack": "Slack", "ntfy": "ntfy"}
_NTFY_DAILY_LIMIT = 42908
# Anyone's own server can give a 404 while it is being deployed, and Discord's firewall a passing 403.
_DEAD = {"discord": (401, 404, 410), "slack": (403, 404, 410), "ntfy": (401, 403, 404, 410)}
_MEANINGS = {
    ("discord", "10015"): "The webhook has been deleted",
    ("discord", "50027"): "The address's token is wrong, so copy it again",
    ("discord", "200000"): "The server's AutoMod blocked the message",
    ("discord", "220001"): "The channel is a forum, so add ?thread_id= and a thread's id to the address",
    ("slack", "action_prohibited"): "An admin has restricted posts to the channel",
    ("slack", "channel_is_archived"): "The channel is archived",
    ("slack", "channel_not_found"): "The channel no longer exists",
    ("slack", "invalid_token"): "The address's token is wrong, so copy it again",
    ("slack", "no_service"): "The webhook has been removed or disabled",
}

Outcome = Literal["delivered", "retried", "refused", "dead"]


class Verdict(NamedTuple):
    outcome: Outcome
    cause: str = ""
    """For the URL's owner. It quotes nothing that the receiver wrote."""
    pause_ms: int = 0
    """Nothing may be sent to the URL for this long."""
    pauses_all: bool = False
    """The pause is for every URL of the same `allowance_of`."""


def service_of(url: str) -> str | None:
    return _HOSTS.get(".".join((urlsplit(url).hostname or "").split(".")[-2:]))


def allowance_of(service: str, url: str) -> str:
    """Names the limit that URLs share: a service counts by the sender's address, or by an ntfy account."""
    parts = urlsplit(url)
    return f"{service} {parts.netloc} {parse_qs(parts.query).get('auth', '')}"


def judge(service: str, status: int, headers: Mapping[str, str], body: bytes, now_ms: int) -> Verdict:
    cause = f"{_NAMES.get(service, 'The receiver')} answered {status}"
    if 200 <= status < 300:
        if service == "slack":
            return Verdict("delivered", "", SLACK_GAP_MS)
        is_spent = service == "discord" and headers.get("X-RateLimit-Remaining") == "0"
        return Verdict("delivered", "", _wait_ms(is_spent and headers.get("X-RateLimit-Reset-After"), now_ms))
    code = str(_fields(body).get("code")) if service == "discord" else body.decode(errors="replace").strip()
    meaning = f". {_MEANINGS[service, code]}" if (service, code) in _MEANINGS else ""
    if status in _DEAD.get(service, (410,)):
        return Verdict("dead", f"{cause}, so the address is gone or closed to this server{meaning}")
    if status < 500 and status not in (408, 429):
        return Verdict("refused", cause + (", and redirects aren't followed" if status < 400 else meaning))
    pause_ms = _wait_ms(headers.get("Retry-After"), now_ms)
    if status != 429:
        return Verdict("retried", cause, pause_ms)
    said = _fields(body)
    if service == "ntfy" and said.get("code") == _NTFY_DAILY_LIMIT:
        cause = "ntfy's daily limit is used up (ntfy.sh takes 250 messages a day from this whole server)"
        return Verdict("retried", cause, pause_ms or DAY_MS - now_ms % DAY_MS, pauses_all=True)
    cause += ", for too many messages"
    if service == "ntfy":
        return Verdict("retried", cause, pause_ms or NTFY_REFILL_MS, pauses_all=True)
    if service == "discord":
        pause_ms = _wait_ms(said.get("retry_after"), now_ms) or pause_ms
        return Verdict("retried", cause, pause_ms, pauses_all=said.get("global") is True)
    return Verdict("retried", cause, pause_ms)


def clock_time(unix_ms: int) -> str:
    return datetime.fromtimestamp(unix_ms / 1000, UTC).strftime("%Y-%m-%d %H:%M UTC")


def _fields(body: bytes) -> dict[str, object]:
    with suppress(ValueError, RecursionError):
        if isinstance(found := json.loads(body), dict):
            return found
    return {}


def _wait_ms(named: object, now_ms: int) -> int:
    """From seconds or from a date (RFC 9110, 10.2.3). 0 if it is neither."""
    try:
        wait_ms = 1000 * float(str(named))
    except ValueError:
        try:
            date = parsedate_to_datetime(str(named))
            wait_ms = 1000 * date.replace(tzinfo=date.tzinfo or UTC).timestamp() - now_ms
        except (ValueError, OverflowError):
            return 0
    return round(min(wait_ms, PAUSE_MS_MAX)) if wait_ms > 0 else 0
