"""HTTP answers that browsers and proxies may keep, for the calls that declare `option (caching)`."""

import re

from aiohttp import web

from farside.gateway.api import Compressed, Reply, as_json
from farside.runtime.public_api import Method

LASTING_S = 86_400
"""An upgrade may reword a frame's log, so even an answer that never changes is checked now and then."""
NOT_KEPT = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}

_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(?![.\d]*[1-9]))", re.IGNORECASE)
_latest: dict[str, tuple[Reply, Compressed]] = {}
"""By the call's name. An answer that is worth caching is usually the one that was last given."""


def takes_gzip(request: web.Request) -> bool:
    return bool(_GZIP.search(request.headers.get("Accept-Encoding", "")))


def _compressed(method: Method, reply: Reply) -> Compressed:
    if isinstance(reply, Compressed):
        return reply
    if method.name not in _latest or _latest[method.name][0] != reply:
        _latest[method.name] = reply, Compressed.of(as_json(reply), method.response_type)
    return _latest[method.name][1]


def cacheable(method: Method, request: web.Request, reply: Reply) -> web.Response:
    answer, headers = _compressed(method, reply), {**NOT_KEPT, "Vary": "Accept-Encoding"}
    if method.caching == "checked" or answer.public:
        lasts = method.caching == "lasting"
        headers["Cache-Control"] = f"public, max-age={LASTING_S}" if lasts else "no-cache"
        # Weak, since it stands for the answer in either encoding.
        headers["ETag"] = f'W/"{answer.tag}"'
        if any(each.value in (answer.tag, "*") for each in request.if_none_match or ()):
            return web.Response(status=304, headers=headers)
    if not takes_gzip(request):
        return web.Response(body=answer.json, content_type="application/json", headers=headers)
    headers["Content-Encoding"] = "gzip"
    return web.Response(body=answer.gzipped, content_type="application/json", headers=headers)
