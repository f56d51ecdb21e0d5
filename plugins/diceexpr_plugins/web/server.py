"""The local back end: the page's files and its requests, for this computer alone."""

import errno
import json
import re
import socket
import webbrowser
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from functools import cache
from threading import Thread

import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

import diceexpr as dx
from diceexpr_plugins.web import api, start
from diceexpr_plugins.web.workers import Workers

MOST_BYTES = 4 << 20
_LOOPBACK = "127.0.0.1"
_OWN_HOST = re.compile(r"(localhost|127\.0\.0\.1)(:[0-9]+)?", re.IGNORECASE)
_TYPES = {
    "html": "text/html",
    "css": "text/css",
    "js": "text/javascript",
    "svg": "image/svg+xml",
}
_HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": "frame-ancestors 'none'",  # The page itself has the rest.
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def serve(engine: dx.Engine, port: int, announce: Callable[[str], None]) -> None:
    """Serve until interrupted. `announce` is given the address once it can be reached."""
    with _listener(port) as listener, closing(Workers(engine)) as workers:
        config = uvicorn.Config(
            _application(engine, workers),
            log_level="critical",
            lifespan="off",
            timeout_graceful_shutdown=1,
        )
        with suppress(KeyboardInterrupt):
            announce(f"http://{_LOOPBACK}:{listener.getsockname()[1]}/")
            uvicorn.Server(config).run([listener])


def open_browser(address: str) -> None:
    # Opening can last as long as the browser does, and the browser needs an answer meanwhile.
    Thread(target=webbrowser.open, args=[address], daemon=True).start()


def _listener(port: int) -> socket.socket:
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        fault = "is taken" if error.errno == errno.EADDRINUSE else "is not allowed"
        raise dx.DiceError(
            f"Port {port} {fault}. Choose another with --port N, or any free one with --port 0."
        ) from None
    # Without this, a reply's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


def _application(engine: dx.Engine, workers: Workers) -> Starlette:
    files = start.page_files()

    async def file(request: Request) -> Response:
        name = request.path_params.get("name", "index.html")
        if name not in files:
            raise HTTPException(404)
        return Response(files[name], headers=_HEADERS, media_type=_TYPES[name.rpartition(".")[2]])

    @cache
    def start_json() -> str:
        return json.dumps(start.start_data(engine, "server"))

    async def ask(request: Request) -> Response:
        body = bytearray()
        async for chunk in request.stream():
            body += chunk
            if len(body) > MOST_BYTES:
                raise HTTPException(413, f"The request is larger than {MOST_BYTES:,} bytes.")
        # After the body, the only message that can come is that the sender has gone.
        action = request.path_params["action"]
        return _json(await workers.respond(action, bytes(body), request.receive()))

    async def refuse(_: Request, error: Exception) -> Response:
        if isinstance(error, HTTPException):
            return _json(api.refusal(error.status_code, error.detail), error.headers)
        return _json(api.refusal(400, "The request was cut short."))

    return Starlette(
        routes=[
            Route("/", file),
            Route("/start.json", lambda _: _json(api.Response(200, start_json()))),
            Route("/api/{action}", ask, methods=["POST"]),
            Route("/{name}", file),
        ],
        middleware=[Middleware(_own_origin_only)],
        exception_handlers={HTTPException: refuse, ClientDisconnect: refuse},
    )


def _own_origin_only(app: ASGIApp) -> ASGIApp:
    """Refuse other sites' pages, and their names if they are made to point at this computer."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        headers = {name: value.decode("latin-1") for name, value in scope["headers"]}
        host = headers.get(b"host", "")
        if not _OWN_HOST.fullmatch(host):
            fault = "The Host must be localhost or 127.0.0.1."
        elif headers.get(b"origin", f"http://{host}") != f"http://{host}":
            fault = "The Origin must be this server's own."
        else:
            return await app(scope, receive, send)
        return await _json(api.refusal(403, fault))(scope, receive, send)

    return guarded


def _json(response: api.Response, headers: Mapping[str, str] | None = None) -> Response:
    headers = {**_HEADERS, **(headers or {})}
    return Response(response.body, response.status, headers, "application/json")
