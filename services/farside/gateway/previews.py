"""The title and description with which a shared link unfurls.

They come from public calls that are made as nobody, so they hold only what anyone with the link can see.
"""

import asyncio
import html
import re
from collections.abc import Awaitable, Callable, Mapping
from datetime import UTC, datetime
from functools import partial
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from aiohttp import web

from farside.gateway.api import Api, Origin, as_message
from farside.gateway.transports.http import origin_of
from farside.outcomes.names import with_names
from farside.runtime.cache import SharedCache
from farside.runtime.refusals import Refusal
from farside.runtime.viewers import OPEN_SEAT
from farside.text import counted, isolated, listed

KEPT_S = 5.0
KEPT_BYTES_MAX = 2**20
WAIT_S_MAX = 2.0
TITLE_MAX, DESCRIPTION_MAX = 150, 300
RATINGS_NAMED_MAX = 3

_SUBJECT = re.compile(r"/(matches|join|events|series|players|games)/([\w.:-]{1,128})(?:/(\w+)(?:/\w+)?)?/?")
_FETCHER = re.compile(r"bot\b|externalhit|preview|whatsapp", re.IGNORECASE)
_HEAD = re.compile(rb'<meta name="description"[^>]*>|<title>.*?</title>')
_ICON = re.compile(rb'"(/static/\w+/icons/)')
_EVENT_PAGES = ("pairings", "standings", "bracket")


class Preview(NamedTuple):
    title: str
    description: str
    is_unlisted: bool = False


_SITE = Preview("Farside", "Board games with secrets: play, watch and replay them.")
_PRIVATE = Preview("A private match", "Only its players and casters can open it.", is_unlisted=True)


def wants_preview(headers: Mapping[str, str]) -> bool:
    """A person's browser is spared the look-up and its bytes. Some apps fetch previews with a browser."""
    is_browser = "Sec-Fetch-Dest" in headers or "Upgrade-Insecure-Requests" in headers
    return not is_browser or bool(_FETCHER.search(headers.get("User-Agent", "")[:500]))


class Previews:
    def __init__(self, api: Api, public_url: str) -> None:
        self._api, self._home = api, public_url.rstrip("/")
        self._kept: SharedCache[tuple[str, ...], Preview] = SharedCache(
            KEPT_BYTES_MAX, lambda each: len(each.title) + len(each.description), KEPT_S
        )
        self._of: dict[str, Callable[[str, str], Awaitable[Preview]]] = {
            "matches": self._match,
            "join": self._invitation,
            "events": self._event,
            "series": self._series,
            "players": self._player,
            "games": self._game,
        }

    async def put_in(self, page: bytes, request: web.Request) -> bytes:
        preview = await self._find(request)
        title, description = _fit(preview.title, TITLE_MAX), _fit(preview.description, DESCRIPTION_MAX)
        graph = {"site_name": "Farside", "type": "website", "title": title, "description": description}
        if self._home and (icons := _ICON.search(page)):
            graph["image"] = f"{html.escape(self._home)}{icons[1].decode()}192.png"
        tags = [
            f"<title>{title}{' · Farside' * (preview != _SITE)}</title>",
            f'<meta name="description" content="{description}" />',
            *(f'<meta property="og:{name}" content="{value}" />' for name, value in graph.items()),
            '<meta name="twitter:card" content="summary" />',
            '<meta name="robots" content="noindex" />' * preview.is_unlisted,
        ]
        # Slack reads only the start of a page, and the character set must come first.
        return _HEAD.sub(b"", page).replace(b"<link", "\n".join([*tags, "<link"]).encode(), 1)

    async def _find(self, request: web.Request) -> Preview:
        if not (subject := _SUBJECT.fullmatch(request.path)):
            return _SITE
        kind, name, rest = subject.groups("")
        try:
            origin_of(self._api, request)
            async with asyncio.timeout(WAIT_S_MAX):
                return await self._kept.get((kind, name, rest), partial(self._build, kind, name, rest))
        except (Refusal, TimeoutError):
            return _SITE

    async def _build(self, kind: str, name: str, rest: str) -> Preview:
        try:
            return await self._of[kind](name, rest)
        except Refusal as refusal:
            return _PRIVATE if refusal.code == "forbidden" and kind in ("matches", "join") else _SITE

    async def _ask(self, call: str, **fields: Any) -> Any:
        method = self._api.methods[call]
        return as_message(await self._api.call(method, Origin("", None), method.request_type(**fields)))

    async def _title_of(self, game_id: str) -> str:
        return next(
            (game.title for game in (await self._ask("ListGames")).games if game.id == game_id), game_id
        )

    async def _match(self, match_id: str, rest: str) -> Preview:
        match = await self._ask("GetMatch", match_id=match_id)
        game, names = await self._title_of(match.game), [isolated(each.name) for each in match.players]
        if match.status == "cancelled":
            return Preview(f"A match of {game}", "It was cancelled before it began.", is_unlisted=True)
        if match.status == "waiting":
            return _waiting(match, game, is_invitation=rest == "invitation" and "." in match_id)
        who = " v ".join(names) if len(names) == 2 else listed(names)
        if match.HasField("result"):
            outcome = with_names(f"{match.result.headline}. {match.result.reason}", names)
            words = f"{outcome} Replay it with every secret shown."
        elif match.closed:
            words = "It shares its deal with other tables, and opens when they have all finished."
        else:
            words = f"In play. Watch it {'with a delay' if match.delay_s else 'live'}."
        return Preview(f"{game}{' replay' * (rest == 'replay')}: {who}", words)

    async def _invitation(self, invitation: str, _rest: str) -> Preview:
        return (await self._match(invitation, "invitation"))._replace(is_unlisted=True)

    async def _event(self, event_id: str, rest: str) -> Preview:
        event = await self._ask("GetEvent", event_id=event_id)
        settings = event.settings
        game = settings.boxed_game or await self._title_of(settings.game)
        starts = event.status == "registration" and _starts("It starts", settings.starts_ms, settings.zone)
        about = f"{game}, {counted(event.entrants, 'player')}. {event.format_text}."
        title = f"{settings.name}: {rest}" if rest in _EVENT_PAGES else settings.name
        words = " ".join(filter(None, (event.headline, starts, about, settings.description)))
        return Preview(title, words, settings.unlisted)

    async def _series(self, series_id: str, _rest: str) -> Preview:
        series = await self._ask("GetSeries", series_id=series_id)
        starts = _starts("The next is on", next(iter(series.next_starts_ms), 0), series.zone)
        about = f"A series of {series.game_title}." if series.game_title else "A series of events."
        rule = series.status == "running" and series.rule_text and f"{series.rule_text.rstrip('.')}."
        words = " ".join(filter(None, (about, rule, starts, series.settings.description)))
        return Preview(series.name, words, series.settings.unlisted)

    async def _player(self, player_id: str, _rest: str) -> Preview:
        profile = await self._ask("GetProfile", player_id=player_id)
        if profile.banned:
            return _SITE
        every = (await self._ask("ListRatings", player_id=player_id)).ratings
        ratings = [each for each in every if not each.variant]
        best = [
            f"{each.rating}{'?' * each.provisional} in {await self._title_of(each.game)}"
            for each in sorted(ratings, key=lambda each: -each.matches)[:RATINGS_NAMED_MAX]
        ]
        rated = f" Rated {listed(best)}." if best else ""
        return Preview(profile.name, f"A {'bot' if profile.bot else 'player'} on Farside.{rated}")

    async def _game(self, game_id: str, rest: str) -> Preview:
        for game in (await self._ask("ListGames")).games:
            if game.id == game_id:
                seats = " to ".join(map(str, sorted({game.min_players, game.max_players})))
                title = f"Learn {game.title}" if rest == "learn" else game.title
                return Preview(title, f"{game.summary} For {seats} player{'s' * (game.max_players > 1)}.")
        return _SITE


def _waiting(match: Any, game: str, *, is_invitation: bool) -> Preview:
    seated = [each for each in match.players if each.player_id != OPEN_SEAT]
    maker = next((isolated(each.name) for each in seated if each.player_id == match.maker_id), "")
    title = f"{maker} invites you to {game}" if is_invitation and maker else f"A match of {game}"
    free = counted(len(match.players) - len(seated), "seat")
    return Preview(title, f"A table of {len(match.players)}, with {free} still to fill.", is_unlisted=True)


def _starts(words: str, unix_ms: int, zone: str) -> str:
    if not unix_ms:
        return ""
    at = datetime.fromtimestamp(unix_ms // 1000, ZoneInfo(zone) if zone else UTC)
    return f"{words} {at:%A} {at.day} {at:%B %Y at %H:%M %Z}."


def _fit(text: str, most: int) -> str:
    text = " ".join(text.split())
    return html.escape(text if len(text) <= most else text[: most - 1] + "…")
