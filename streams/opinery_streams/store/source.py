"""Answers the core's questions from Redis."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Iterable, Mapping
from typing import Any

from opinery.base.errors import NotFound
from opinery.base.rows import PhotoRow
from opinery.questions.rankings import TopPhotos
from opinery.questions.source import Result
from opinery.reviews.terms import TermKind
from opinery.totals.total import Columns, Key, Scope, Total
from opinery_streams.store import backfill, rankings, review_keys
from opinery_streams.store.connection import Store
from opinery_streams.store.meta import stored_synonyms
from opinery_streams.store.reviews import read_domains
from opinery_streams.store.summaries import Summaries
from opinery_streams.store.totals import read_total


class RedisTotals:
    """A `TotalsSource`."""

    def __init__(self, store: Store, summaries: Summaries | None = None) -> None:
        self.store, self._summaries = store, summaries or Summaries()

    async def read(
        self, total: Total[Any, Key, Columns], scope: Scope, keys: Iterable[Key] | None = None
    ) -> Mapping[Key, Columns]:
        if total in backfill.ADDED_IN_FORMAT_2 and not await review_keys.are_complete(self.store):
            return await backfill.derive(self.store, total, scope[-1], keys)
        return await read_total(self.store, total, scope, keys)

    async def has_rows(self, total: Total[Any, Any, Any], scope: Scope) -> bool:
        return any(await self.store.read([("EXISTS", self.store.keys.total(total, scope))]))

    async def domains(self) -> list[str]:
        return await read_domains(self.store)

    async def require_domain(self, domain: str) -> None:
        if not await self.store.redis.sismember(self.store.keys.domains, domain):
            raise NotFound(f"no review has the domain {domain!r}: `opinery top resources -n 1` lists the domains")

    async def synonyms(self, kind: TermKind) -> Mapping[str, str]:
        return await stored_synonyms(self.store, kind)

    async def ranked_resources(self, domain: str, limit: int | None) -> list[tuple[str, float]]:
        return await rankings.best(self.store, self.store.keys.resources(domain), limit)

    async def ranked_photos(self, question: TopPhotos) -> list[PhotoRow]:
        return await rankings.photos(self.store, question)

    async def compute(self, work: Callable[[], Result]) -> Result:
        return await asyncio.to_thread(work)

    async def summary(self, domain: str, key: Hashable, make: Callable[[], Awaitable[tuple[Result, int]]]) -> Result:
        return await self._summaries.get(self.store, domain, key, make)
