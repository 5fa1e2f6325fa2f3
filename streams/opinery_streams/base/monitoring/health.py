"""Whether a worker is getting on with its work."""

import time

from opinery_streams.base import outages

_READY_SECONDS = 30  # a bundle can take this long under a slow tagger
_CALM_SECONDS = 5  # since the last failed call to a service


class Health:
    """Each of the worker's loops beats as it goes round, also when it is idle. Any thread may ask."""

    def __init__(self, stuck_after: float) -> None:
        self._stuck_after = stuck_after
        self._beats: dict[str, float] = {}
        self.has_joined = False  # the consumer group

    def beat(self, part: str) -> None:
        self._beats[part] = time.monotonic()

    def retire(self, part: str) -> None:
        self._beats.pop(part, None)

    def why_not_alive(self) -> str | None:
        """A worker that is waiting out an outage is alive: a restart would not help it."""
        if time.monotonic() - outages.last_seen() < self._stuck_after:
            return None
        return self._silent_for(self._stuck_after)

    def why_not_ready(self) -> str | None:
        if time.monotonic() - outages.last_seen() < _CALM_SECONDS:
            return "Kafka or Redis is failing"
        if not self.has_joined:
            return "it has not joined the consumer group"
        return self._silent_for(min(_READY_SECONDS, self._stuck_after))

    def _silent_for(self, seconds: float) -> str | None:
        silent = sorted(part for part, beat in self._beats.copy().items() if time.monotonic() - beat > seconds)
        return f"no progress for {seconds:g} seconds in: {', '.join(silent)}" if silent else None
