"""What running Kafka and running Redis have in common."""

import os
import socket
import time
from abc import ABC, abstractmethod
from pathlib import Path

from opinery.base.errors import OpineryError
from opinery_streams.downloads.cache import Report
from opinery_streams.downloads.process import Child, log_tail

HOST = "127.0.0.1"

_START_SECONDS = 180


def free_port(wanted: int = 0) -> int:
    """`wanted`, or any port for 0. Raises OSError if a server can't listen there."""
    with socket.create_server((HOST, wanted)) as probe:
        return int(probe.getsockname()[1])


class Service(ABC):
    """A server on loopback that can be stopped or killed, and started again on the same port and data."""

    name: str
    _setting: str  # the variable that moves it to another port
    _ready_line: bytes  # read from its log, since an open port may be some other program's

    def __init__(self, folder: Path, port: int | None, report: Report) -> None:
        self.folder = folder
        self.port = port or free_port()
        self.log = folder / "server.log"
        self._report = report
        self._child: Child | None = None

    @abstractmethod
    def _command(self) -> list[str | Path]:
        """Install and prepare what is missing, and return the command to run in `folder`."""

    @property
    def pid(self) -> int | None:
        return self._child.pid if self._child else None

    def start(self) -> None:
        """Return once it serves clients."""
        try:
            self.launch()
            self.wait_until_ready()
        except BaseException:
            self.kill()
            raise

    def launch(self) -> None:
        """Start it without waiting, unless it runs already."""
        if self._child and self._child.poll() is None:
            return
        self.check_port()
        self.folder.mkdir(exist_ok=True)
        if self.log.exists():
            self.log.replace(self.log.with_name("previous.log"))
        command = self._command()
        self._report(f"Starting {self.name} on {HOST}:{self.port}")
        self._child = Child(command, log=self.log, cwd=self.folder)

    def wait_until_ready(self) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while self._ready_line not in self.log.read_bytes():
            self.check()
            if time.monotonic() > deadline:
                raise self._failure(f"did not start in {_START_SECONDS} seconds")
            time.sleep(0.05)

    def check_port(self) -> None:
        try:
            free_port(self.port)
        except OSError as error:
            raise OpineryError(
                f"{self.name} can't listen on {HOST}:{self.port}: {os.strerror(error.errno or 0)}. "
                f"Stop what uses that port (another `opinery up`?), or choose another in {self._setting}."
            ) from error

    def check(self) -> None:
        """Raise if it has ended other than by `stop` or `kill`."""
        if self._child and (status := self._child.poll()) is not None:
            raise self._failure(f"ended with status {status}")

    def stop(self) -> None:
        if self._child:
            self._child.stop()
            self._child = None

    def kill(self) -> None:
        if self._child:
            self._child.kill()
            self._child = None

    def _failure(self, what: str) -> OpineryError:
        return OpineryError(f"{self.name} {what}. {log_tail(self.log)}")
