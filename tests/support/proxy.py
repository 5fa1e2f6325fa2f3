"""One address in front of servers on loopback, like a DNS name or a load balancer."""

import selectors
import socket
import threading
from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer

from opinery_streams.local.service import HOST


class Proxy(ThreadingTCPServer):
    """A new connection goes to the port in `target`. An open one stays with its server."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, target):
        super().__init__((HOST, 0), _Relay)
        self.target = target
        self.port = self.server_address[1]

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Relay(BaseRequestHandler):
    def handle(self):
        with (
            suppress(OSError),
            socket.create_connection((HOST, self.server.target)) as server,
            selectors.DefaultSelector() as selector,
        ):
            for source, sink in (self.request, server), (server, self.request):
                source.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                selector.register(source, selectors.EVENT_READ, sink)
            while True:
                for key, _ in selector.select():
                    if not (data := key.fileobj.recv(65536)):
                        return
                    key.data.sendall(data)
