"""What an agent is handed: records of one topic, with the positions before and after them."""

import asyncio
from bisect import bisect_left
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from aiokafka import ConsumerRecord, TopicPartition

from opinery_streams.kafka.sources import Source
from opinery_streams.store.positions import Position

_BACKLOG_RECORDS = 1000


class Slice(NamedTuple):
    """A run of one partition's records. It applies only if Redis is at `start`."""

    name: str
    partition: TopicPartition
    start: Position | None
    end: Position
    records: list[ConsumerRecord]

    @property
    def furthest(self) -> int:
        """Records below this offset have been read before."""
        return self.start.furthest if self.start else 0

    @property
    def has_new_gap(self) -> bool:
        """Whether some of the offsets that are read for the first time have no record."""
        first = max(self.furthest, self.start.offset if self.start else 0)
        new = len(self.records) - bisect_left(self.records, first, key=attrgetter("offset"))
        return new < self.end.offset - first


@dataclass(repr=False)  # its records must not reach a log
class Bundle:
    source: Source
    slices: list[Slice]
    resumes: bool = False  # it holds no records, and only says where reading starts
    incidents: list[str] = field(default_factory=list)  # what Kafka lost before these records
    applied: "asyncio.Future[bool]" = field(default_factory=asyncio.Future)

    @property
    def is_backlog(self) -> bool:
        return sum(len(each.records) for each in self.slices) >= _BACKLOG_RECORDS
