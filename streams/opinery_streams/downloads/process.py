"""Programs that can't outlive the process that started them."""

import os
import signal
import subprocess
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Self

# The shell forks a guard and then becomes the program, which so keeps the shell's pid. The guard waits on a
# pipe that only the parent holds open. However the parent ends, the pipe closes and the guard kills the
# process group: the program, whatever that started, and itself.
_GUARDED = """
exec 3<&0 </dev/null
(trap '' HUP INT TERM; read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 &
exec "$@" 3<&-
"""

_TAIL_LINES = 15


class Child:
    """A program, started at once in its own session so that Ctrl-C reaches only the parent.

    `env` is its whole environment (default: ours). Its output is added to `log`, or goes to our standard
    error. Leaving a `with` block stops it, and dropping the last reference kills it.
    """

    def __init__(
        self,
        argv: Sequence[str | Path],
        env: Mapping[str, str] | None = None,
        log: Path | None = None,
        cwd: Path | None = None,
    ) -> None:
        guard_end, our_end = os.pipe()
        self._lifeline = os.fdopen(our_end, "wb")
        with os.fdopen(guard_end, "rb") as guard_input, log.open("ab") if log else nullcontext(2) as output:
            self._process = subprocess.Popen(
                ["/bin/sh", "-c", _GUARDED, "opinery-guard", *argv],
                stdin=guard_input,
                stdout=output,
                stderr=output,
                env=env,
                cwd=cwd,
                start_new_session=True,
            )
        self.pid = self._process.pid

    def poll(self) -> int | None:
        """The exit status (minus the signal, if one ended it), or None while it runs."""
        return self._process.poll()

    def wait(self, timeout: float | None = None) -> int:
        """The exit status, once it ends by itself. Raises `subprocess.TimeoutExpired`."""
        return self._process.wait(timeout)

    def stop(self, timeout: float = 30) -> int:
        """Ask it to end, kill it after `timeout` seconds or on Ctrl-C, and return its exit status."""
        try:
            self._process.terminate()
            self._process.send_signal(signal.SIGCONT)  # a suspended program handles no signal
            with suppress(subprocess.TimeoutExpired):
                self.wait(timeout)
        finally:
            self.kill()
        return self.wait()

    def kill(self) -> None:
        """End it at once, as a crash would, along with whatever it started."""
        self._process.kill()
        self._lifeline.close()
        self.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()


def log_tail(log: Path) -> str:
    """The end of a log, for an error message. Java's stack frames would crowd out the cause."""
    with log.open(encoding="utf-8", errors="replace") as lines:
        telling = (line.rstrip() for line in lines if line.strip() and not line.startswith("\t"))
        return "\n".join([f"The end of {log}:", *deque(telling, _TAIL_LINES)])
