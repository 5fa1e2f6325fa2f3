"""Work that needs all of a domain's products: done once, and kept until the domain changes."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Hashable
from itertools import count
from typing import Any, NamedTuple, TypeVar, cast

from opinery_streams.store.connection import Store
from opinery_streams.store.reviews import read_revision

Summary = TypeVar("Summary")

_MOST_KEPT = 64
_MOST_KEPT_SIZE = 1_000_000  # pairs of a product and a month, in all. The latest is kept whatever its size.


class _Kept(NamedTuple):
    summary: Any
    revision: bytes | None
    started: int  # by `Summaries._clock`
    size: int


class Summaries:
    def __init__(self) -> None:
        self._kept: dict[Hashable, _Kept] = {}  # the last used is last
        self._locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._clock = count()

    async def get(
        self,
        store: Store,
        domain: str,
        options: Hashable,
        make: Callable[[], Awaitable[tuple[Summary, int]]],
    ) -> Summary:
        """It covers every change made before the call. `options` is all else that `make` depends on."""
        key, asked = (domain, options), next(self._clock)
        revision = await read_revision(store, domain)

        def fresh() -> _Kept | None:
            kept = self._kept.get(key)
            # One that started after the call will do, so callers share work even while the domain keeps changing.
            return kept if kept and (kept.started > asked or (revision and kept.revision == revision)) else None

        if not (kept := fresh()):
            async with self._locks[domain]:  # many at once would leave the event loop no time
                if not (kept := fresh()):
                    started, latest = next(self._clock), await read_revision(store, domain)
                    summary, size = await make()
                    kept = _Kept(summary, latest, started, size)
        self._keep(key, kept)
        return cast(Summary, kept.summary)

    def _keep(self, key: Hashable, kept: _Kept) -> None:
        self._kept.pop(key, None)
        while self._kept and (
            len(self._kept) >= _MOST_KEPT
            or kept.size + sum(other.size for other in self._kept.values()) > _MOST_KEPT_SIZE
        ):
            del self._kept[next(iter(self._kept))]
        self._kept[key] = kept
