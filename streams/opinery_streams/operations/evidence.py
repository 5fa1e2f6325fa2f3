"""A deployment's totals with the events behind them: Redis says where those are, and Kafka holds the text."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from opinery.analysis.analyzer import Analyzer
from opinery.base.events import Comment, Kind, Review
from opinery.questions.showing import LatestSentences
from opinery.questions.source import RankedPhoto, Result
from opinery.reviews.contribution import ReviewContribution
from opinery.reviews.rules import Polarity
from opinery_streams.operations.connections import Connections
from opinery_streams.operations.originals import fetch_originals
from opinery_streams.store import evidence
from opinery_streams.store.comments import visibility_records
from opinery_streams.store.connection import Store
from opinery_streams.store.records import Record
from opinery_streams.store.source import RedisTotals
from opinery_streams.store.summaries import Summaries


class DeploymentTotals(RedisTotals):
    """A `TextSource`. It connects to Kafka only for a question that needs texts."""

    def __init__(self, store: Store, summaries: Summaries, connections: Connections) -> None:
        super().__init__(store, summaries)
        self._connections = connections

    async def analyse(self, work: Callable[[Analyzer], Result]) -> Result:
        return await self._connections.analyse(work)

    async def is_hidden(self, photo: str) -> bool:
        records = await visibility_records(self.store).read(self.store, [photo])
        return any(record.value for record in records.values())

    async def ranked_photo(self, photo: str) -> RankedPhoto | None:
        row = await evidence.photo_row(self.store, photo)
        return RankedPhoto(row, *await evidence.photo_rank(self.store, row)) if row else None

    async def counting_comments(self, photo: str, limit: int) -> list[Comment]:
        return await self._originals("comments", await evidence.counting_comments(self.store, photo, limit))

    async def latest_reviews(self, question: LatestSentences, terms: Sequence[str], polarity: Polarity) -> list[Review]:
        records: dict[str, Record[ReviewContribution]] = {}
        for term in terms:
            records |= await evidence.latest_remarks(self.store, question, term, polarity)
        if len(terms) > 1:
            records = dict(sorted(records.items(), key=_lateness, reverse=True)[: question.limit])
        return await self._originals("reviews", records)

    async def _originals(self, kind: Kind, records: Mapping[str, Record[Any]]) -> list[Any]:
        if not records:
            return []
        return await fetch_originals(await self._connections.cluster(), await self._connections.logs(kind), records)


def _lateness(entry: tuple[str, Record[ReviewContribution]]) -> tuple[float, str]:
    """Of reviews with no time, a record doesn't say which came last."""
    id_, record = entry
    return math.inf if not record.value or record.value.time is None else record.value.time, id_
