"""Who may connect: anyone on this machine, or anyone who has the token."""

import hmac
import os
import re
import socket
from base64 import b64decode
from contextlib import suppress
from dataclasses import dataclass, field
from ipaddress import ip_address
from pathlib import Path
from typing import Self

from aiohttp import web

from opinery.base.errors import OpineryError

_TOKEN = re.compile(rb"[!-~]{16,1024}")
_LOOPBACK_HOST = re.compile(r"(localhost|127(\.[0-9]{1,3}){3}|\[::1\])(:[0-9]{1,5})?", re.IGNORECASE)


@dataclass(frozen=True)
class Listener:
    """A listening socket, and the token that it demands."""

    socket: socket.socket
    token: bytes | None = field(repr=False)

    @classmethod
    def open(cls, host: str, *ports: int) -> Self:
        """On the first of `ports` that is free. 0 is any."""
        token = _read_token()
        for port in ports:
            try:
                family, _, _, _, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))  # IPv4 first
                if not token and not ip_address(address[0]).is_loopback:
                    raise OpineryError(
                        f"other machines can reach {host}, so it needs a token: set OPINERY_HTTP_TOKEN or its _FILE"
                    )
                return cls(socket.create_server(address, family=family), token)
            except (OSError, UnicodeError) as error:
                cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise OpineryError(f"the dashboard can't listen on {host}:{port} ({cause}): choose another address or port")

    @property
    def url(self) -> str:
        host, port, *_ = self.socket.getsockname()
        return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"

    def admit(self, request: web.Request) -> None:
        if self.token:
            if not hmac.compare_digest(_offered_token(request), self.token):
                raise web.HTTPUnauthorized(
                    text="give the token as `Authorization: Bearer TOKEN`, or as the password with any user name",
                    headers={"WWW-Authenticate": 'Basic realm="Opinery"'},
                )
        # Any web page can point a name of its own at 127.0.0.1, and then read what is served there.
        elif not _LOOPBACK_HOST.fullmatch(request.headers.get("Host", "")):
            raise web.HTTPForbidden(text="use the host name localhost or 127.0.0.1; any other needs OPINERY_HTTP_TOKEN")


def _read_token() -> bytes | None:
    """Not from a flag, which `ps` would show."""
    token, path = os.environb.get(b"OPINERY_HTTP_TOKEN"), os.environ.get("OPINERY_HTTP_TOKEN_FILE")
    if token and path:
        raise OpineryError("set OPINERY_HTTP_TOKEN or OPINERY_HTTP_TOKEN_FILE, not both")
    if not token and not path:
        return None
    try:
        token = token or Path(path or "").read_bytes().strip()
    except OSError as error:
        raise OpineryError(f"can't read the file that OPINERY_HTTP_TOKEN_FILE names: {error.strerror}") from None
    if not _TOKEN.fullmatch(token):
        raise OpineryError(
            "a token is 16 to 1,024 ASCII characters with no spaces: make one with `openssl rand -hex 24`"
        )
    return token


def _offered_token(request: web.Request) -> bytes:
    scheme, _, credentials = request.headers.get("Authorization", "").partition(" ")
    with suppress(ValueError):
        if scheme.lower() == "bearer":
            return credentials.strip().encode("ascii")
        if scheme.lower() == "basic":
            return b64decode(credentials).partition(b":")[2]
    return b""
