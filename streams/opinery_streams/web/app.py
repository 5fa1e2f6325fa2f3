"""The HTTP server."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator, Mapping
from pathlib import Path

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from opinery.base.errors import NotFound, OpineryError
from opinery_streams.base.settings import Settings
from opinery_streams.client import AsyncClient
from opinery_streams.web.access import Listener
from opinery_streams.web.api import ENDPOINTS, Endpoint
from opinery_streams.web.live import EVENTS_PATH, Hub
from opinery_streams.web.messages import Failure
from opinery_streams.web.openapi import description
from opinery_streams.web.pulse import beat

_STATIC = Path(__file__).with_name("static")
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
    "Server": "opinery",
}
_MOST_BODY_BYTES = 2 << 20  # the longest text, with every character escaped
_MOST_ADDRESS_BYTES = 1 << 15  # likewise for three names

log = logging.getLogger(__name__)


async def serve(settings: Settings, listener: Listener, until: Callable[[], Awaitable[object]]) -> None:
    hub = Hub()
    async with AsyncClient(settings) as client:
        app = web.Application(middlewares=[_guard(listener)], client_max_size=_MOST_BODY_BYTES)
        app.add_routes([web.route(each.method, each.path, _answering(each, client)) for each in ENDPOINTS])
        app.add_routes([web.get(EVENTS_PATH, hub.serve, allow_head=False), *_files()])
        app.on_response_prepare.append(_add_headers)
        app.on_shutdown.append(hub.close)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=1, max_line_size=_MOST_ADDRESS_BYTES)
        await runner.setup()
        try:
            async with asyncio.TaskGroup() as group:
                tasks = group.create_task(hub.follow(client)), group.create_task(beat(client, hub))
                await web.SockSite(runner, listener.socket).start()
                await until()
                for task in tasks:
                    task.cancel()
        finally:
            await runner.cleanup()


def _guard(listener: Listener) -> Middleware:
    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            listener.admit(request)
            return await handler(request)
        except web.HTTPError as error:
            kept = {name: error.headers[name] for name in ("Allow", "WWW-Authenticate") if name in error.headers}
            return _json(Failure(error.text or error.reason), error.status, kept)
        except OpineryError as error:
            return _json(Failure(str(error)), 404 if isinstance(error, NotFound) else 503)
        except Exception:
            log.exception("a request failed")
            return _json(Failure("the server failed: see its log"), 500)

    return guard


def _answering(endpoint: Endpoint, client: AsyncClient) -> Handler:
    question, _ = endpoint.types

    async def handle(request: web.Request) -> web.Response:
        try:
            if endpoint.method == "GET":
                if len(set(request.query)) < len(request.query):
                    raise web.HTTPBadRequest(text="give each parameter once")
                asked = msgspec.convert(dict(request.query), question, strict=False)
            elif request.content_type == "application/json":  # which another site's page can't send
                asked = msgspec.json.decode(await request.read(), type=question)
            else:
                raise web.HTTPUnsupportedMediaType(text="send JSON, with `Content-Type: application/json`")
        except (msgspec.DecodeError, UnicodeError, OpineryError) as error:
            raise web.HTTPBadRequest(text=str(error)) from None
        return _json(await endpoint.answer(client, asked))

    return handle


def _files() -> Iterator[web.RouteDef]:
    def fixed(path: str, body: bytes, media_type: str) -> web.RouteDef:
        async def handle(_: web.Request) -> web.Response:
            return web.Response(body=body, content_type=media_type, charset="utf-8")

        return web.get(path, handle)

    yield fixed("/api/openapi.json", msgspec.json.encode(description()), "application/json")
    for suffix, media_type in _MEDIA_TYPES.items():
        for file in _STATIC.glob(f"*{suffix}"):
            yield fixed("/" if file.name == "index.html" else f"/static/{file.name}", file.read_bytes(), media_type)


def _json(answer: object, status: int = 200, headers: Mapping[str, str] | None = None) -> web.Response:
    return web.Response(
        body=msgspec.json.encode(answer), status=status, headers=headers, content_type="application/json"
    )


async def _add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
