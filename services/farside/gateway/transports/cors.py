"""Lets other sites' scripts read what is public.

A browser shows a script no answer that is open to `*` if a cookie went with the request, and the preflight
never allows `Authorization`. So such a script is always nobody.
"""

from collections.abc import Awaitable, Callable

from aiohttp import web

from farside.runtime.refusals import Refusal

PREFLIGHT_KEPT_S = 86_400

_OPEN_ROUTES = web.AppKey("open_routes", set[web.AbstractRoute])
_ANY_SITE = {"Access-Control-Allow-Origin": "*"}


def set_up(app: web.Application) -> None:
    app[_OPEN_ROUTES] = open_routes = set[web.AbstractRoute]()

    async def mark(request: web.Request, response: web.StreamResponse) -> None:
        # Whoever asks, since a cache gives one reader's answer to the next.
        if request.match_info.route in open_routes:
            response.headers.update(_ANY_SITE)

    app.on_response_prepare.append(mark)
    app.middlewares.append(_preflights)


def allow(app: web.Application, route: web.AbstractRoute) -> None:
    app[_OPEN_ROUTES].add(route)


@web.middleware
async def _preflights(
    request: web.Request, handler: Callable[[web.Request], Awaitable[web.StreamResponse]]
) -> web.StreamResponse:
    if request.method != "OPTIONS" or not (verb := request.headers.get("Access-Control-Request-Method")):
        return await handler(request)
    found = await request.app.router.resolve(request.clone(method=verb))
    if found.route not in request.app[_OPEN_ROUTES]:
        raise Refusal("forbidden", "Pages of other sites may only read what is public.")
    allowed = {
        "Access-Control-Allow-Methods": found.route.method,
        "Access-Control-Allow-Headers": "Content-Type",
        "Access-Control-Max-Age": str(PREFLIGHT_KEPT_S),
    }
    return web.Response(status=204, headers=_ANY_SITE | allowed)
