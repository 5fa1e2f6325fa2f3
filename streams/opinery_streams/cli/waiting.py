"""Shows how a wait for the workers goes."""

from contextlib import ExitStack

from opinery_streams.cli.output import progress, say


class WaitDisplay:
    """A bar for the lag, and a line whenever no worker is left to reduce it."""

    def __init__(self, opening: str = "", *, worker_is_starting: bool = False) -> None:
        self._opening = opening
        self._expects_worker = not worker_is_starting
        self._misses_worker = False
        self._open = ExitStack()

    def __enter__(self) -> None:
        if self._opening:
            say(self._opening)
        self._bar = self._open.enter_context(progress("Applying", None, " events"))

    def __exit__(self, *_: object) -> None:
        self._open.close()

    def on_lag(self, lag: int) -> None:
        self._bar.total = max(self._bar.total or 0, lag)
        self._bar.update(self._bar.total - lag - self._bar.n)

    def on_workers(self, any_running: bool) -> None:
        if any_running:
            if self._misses_worker:
                say("A worker is running.")
            self._expects_worker, self._misses_worker = True, False
        elif self._expects_worker:
            say("No worker is running; waiting for one.")
            self._misses_worker = True
