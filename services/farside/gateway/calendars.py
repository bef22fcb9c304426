"""A series' iCalendar feed, at an address that a calendar can subscribe to."""

from aiohttp import web

from farside.gateway.api import Api
from farside.gateway.transports import cors
from farside.gateway.transports.caching import NOT_KEPT
from farside.gateway.transports.http import origin_of
from farside.v1.series_pb2 import ExportSeriesRequest


def add_routes(app: web.Application, api: Api) -> None:
    async def feed(request: web.Request) -> web.Response:
        asked = ExportSeriesRequest(series_id=request.match_info["series_id"], what="calendar")
        file = await api.call(api.methods["ExportSeries"], origin_of(api, request), asked)
        return web.Response(text=file.content, content_type=file.media_type, headers=NOT_KEPT)

    for route in app.router.add_get("/v1/series/{series_id}/calendar.ics", feed).resource or ():
        cors.allow(app, route)
