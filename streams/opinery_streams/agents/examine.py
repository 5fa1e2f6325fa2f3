"""Decodes and analyses a bundle's records. It talks to no service."""

from dataclasses import dataclass, field
from typing import Any

from aiokafka import ConsumerRecord

from opinery.analyzer import Analyzer, in_batches, isolating_failures
from opinery.errors import BadEvent
from opinery.events import Comment, Deletion, Kind, Review, Visibility, decode
from opinery_streams.agents.feed import Slice
from opinery_streams.store.positions import unnamed_id
from opinery_streams.store.records import Record


@dataclass
class Outcome:
    """What a bundle's records turned out to be."""

    contributions: list[tuple[str, Record[Any]]] = field(default_factory=list)  # by id
    visibility: list[tuple[str, Record[bool]]] = field(default_factory=list)  # by photo
    dead: dict[str, tuple[ConsumerRecord, BadEvent]] = field(default_factory=dict)  # by place


def examine(analyzer: Analyzer, kind: Kind, slices: list[Slice]) -> Outcome:
    outcome = Outcome()
    texts: list[Review | Comment] = []
    origins: list[tuple[Slice, ConsumerRecord, Record[Any]]] = []
    for each in slices:
        partition, base = each.partition.partition, each.end.base
        for record in each.records:
            offset = base + record.offset
            try:
                event = decode(kind, record.value, key=record.key, default_id=unnamed_id(partition, offset))
            except BadEvent as error:
                outcome.dead[f"{each.name}:{offset}"] = record, error
                continue
            if isinstance(event, Visibility):
                outcome.visibility.append((event.photo, Record(record.timestamp, partition, offset, event.hidden)))
                continue
            entry: Record[Any] = Record(record.timestamp, partition, offset, None)
            outcome.contributions.append((event.id, entry))
            if not isinstance(event, Deletion):
                texts.append(event)
                origins.append((each, record, entry))

    analyse: Any = analyzer.reviews if kind == "reviews" else analyzer.comments
    results = (result for batch in in_batches(texts) for result in isolating_failures(analyse, batch))
    failed = set()
    for (each, record, entry), result in zip(origins, results, strict=True):
        if isinstance(result, BadEvent):
            outcome.dead[f"{each.name}:{entry.offset}"] = record, result
            failed.add(id(entry))
        else:
            entry.value = result
    if failed:
        outcome.contributions = [pair for pair in outcome.contributions if id(pair[1]) not in failed]
    return outcome
