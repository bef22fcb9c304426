"""A copy of a browser's token in a cookie, since Safari erases what scripts store after a week unvisited.

No call reads the cookie. All it can do is give the token back to one of our own pages.
"""

from functools import partial
from typing import NamedTuple
from urllib.parse import urlsplit

import msgspec
from aiohttp import web

from farside.gateway.api import Api
from farside.gateway.transports.http import is_from_own_page, json_response, origin_of
from farside.runtime.refusals import Refusal

PATH = "/v1/session"
LIFE_S = 400 * 86_400
"""The longest that browsers allow."""


class _Cookie(NamedTuple):
    name: str
    secure: bool

    def answer(self, token: str, body: object) -> web.Response:
        """With no token, the cookie is erased."""
        response = json_response(msgspec.json.encode(body))
        response.set_cookie(
            self.name,
            token,
            max_age=LIFE_S if token else 0,
            # The prefix that keeps a neighbouring domain from planting the cookie needs this path.
            path="/" if self.secure else PATH,
            secure=self.secure,
            httponly=True,
            samesite="Strict",
        )
        return response


def _cookie_for(api: Api, request: web.Request) -> _Cookie:
    """Another port of this host is the same site to SameSite, so the origin must be ours exactly.

    The origin also says whether the browser speaks HTTPS, to us or to a proxy.
    """
    is_ours = is_from_own_page(request, proxied=api.quotas.is_proxy(request.remote or ""))
    refusal = Refusal("forbidden", "Only this site's own pages may keep or restore a session.")
    if not is_ours or request.headers.get("Sec-Fetch-Site", "same-origin") != "same-origin":
        raise refusal
    origin = urlsplit(request.headers["Origin"])
    secure = origin.scheme == "https"
    if request.secure and not secure:
        raise refusal
    port = origin.port or (443 if secure else 80)
    # Browsers don't keep ports' cookies apart.
    return _Cookie(f"{'__Host-' if secure else ''}farside-{port}", secure)


async def _if_known(api: Api, token: str) -> str:
    """A banned player's token is kept, as the ban may be lifted."""
    try:
        await api.identities.drop_stale()
        await api.identities.identify(token)
    except Refusal as refusal:
        if refusal.code == "unauthenticated":
            return ""
        if refusal.code != "forbidden":
            raise
    return token


async def _keep(api: Api, request: web.Request) -> web.Response:
    token = origin_of(api, request).token
    return _cookie_for(api, request).answer(await _if_known(api, token), {})


async def _restore(api: Api, request: web.Request) -> web.Response:
    origin_of(api, request)
    cookie = _cookie_for(api, request)
    held = request.cookies.get(cookie.name, "")
    token = await _if_known(api, held) if held.isascii() else ""
    return cookie.answer(token, {"token": token})


def add_routes(app: web.Application, api: Api) -> None:
    app.router.add_post(f"{PATH}/keep", partial(_keep, api))
    app.router.add_post(f"{PATH}/restore", partial(_restore, api))
