"""Serves /live, /ready and /metrics from a thread of its own, which answers even if the event loop is stuck."""

import socket
import threading
from collections.abc import Iterable
from wsgiref.simple_server import WSGIRequestHandler
from wsgiref.types import StartResponse, WSGIEnvironment

from prometheus_client import make_wsgi_app
from prometheus_client.exposition import ThreadingWSGIServer

from opinery.base.errors import OpineryError
from opinery_streams.base.monitoring import metrics
from opinery_streams.base.monitoring.health import Health


class _QuietHandler(WSGIRequestHandler):
    timeout = 10

    def log_message(self, format: str, *args: object) -> None:
        """Probes would fill the log."""


class _Server(ThreadingWSGIServer):
    def __init__(self, host: str, port: int) -> None:
        found = socket.getaddrinfo(host or None, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)
        self.address_family, _, _, _, address = min(found)  # IPv4 first
        super().__init__(address, _QuietHandler)  # type: ignore[arg-type]


def serve_monitoring(health: Health, host: str, port: int) -> None:
    checks = {"/live": health.why_not_alive, "/ready": health.why_not_ready}
    prometheus = make_wsgi_app()
    metrics.READY.set_function(lambda: not health.why_not_ready())

    def app(environ: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
        if environ["PATH_INFO"] == "/metrics":
            return prometheus(environ, respond)  # type: ignore[no-any-return]
        if not (check := checks.get(environ["PATH_INFO"])):
            status, text = "404 Not Found", "try /live, /ready or /metrics"
        else:
            status, text = ("503 Service Unavailable", fault) if (fault := check()) else ("200 OK", "ok")
        respond(status, [("Content-Type", "text/plain; charset=utf-8")])
        return [f"{text}\n".encode()]

    try:
        server = _Server(host, port)
    except OSError as error:
        raise OpineryError(
            f"can't listen on port {port} of {host} ({error.strerror}): choose another --monitor-port or --monitor-host"
        ) from None
    server.set_app(app)
    threading.Thread(target=server.serve_forever, daemon=True).start()
