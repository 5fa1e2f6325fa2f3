"""Decodes and analyses a bundle's records. It talks to no service."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import compress
from typing import Any

from aiokafka import ConsumerRecord

from opinery.analyzer import Analyzer, in_batches, isolating_failures
from opinery.errors import BadEvent
from opinery.events import Comment, Deletion, Review, Visibility
from opinery_streams.agents.feed import Bundle, Slice
from opinery_streams.store.counts import tally
from opinery_streams.store.positions import place_name
from opinery_streams.store.records import Record


@dataclass(repr=False)
class Outcome:
    """What a bundle's records turned out to be."""

    contributions: list[tuple[str, Record[Any]]] = field(default_factory=list)  # by id
    visibility: list[tuple[str, Record[bool]]] = field(default_factory=list)  # by photo
    dead: dict[str, tuple[ConsumerRecord, BadEvent]] = field(default_factory=dict)  # by place
    fields: list[int] = field(default_factory=list)  # the tally of the events that were not read before
    counts: Counter[str] = field(default_factory=Counter)  # by what became of them


def examine(analyzer: Analyzer, bundle: Bundle) -> Outcome:
    outcome, source = Outcome(), bundle.source
    texts: list[Review | Comment] = []
    origins: list[tuple[Slice, ConsumerRecord, Record[Any]]] = []
    for each in bundle.slices:
        lane, base = source.lane(each.partition.partition), each.end.base
        for record in each.records:
            offset = base + record.offset
            try:
                event = source.decode(record, offset)
            except BadEvent as error:
                outcome.dead[place_name(each.name, offset)] = record, error.with_traceback(None)
                continue
            if isinstance(event, Visibility):
                outcome.visibility.append((event.photo, Record(record.timestamp, lane, offset, event.hidden)))
                continue
            entry: Record[Any] = Record(record.timestamp, lane, offset, None)
            outcome.contributions.append((event.id, entry))
            if not isinstance(event, Deletion):
                texts.append(event)
                origins.append((each, record, entry))

    analyse: Any = analyzer.reviews if source.kind == "reviews" else analyzer.comments
    results = (result for batch in in_batches(texts) for result in isolating_failures(analyse, batch))
    analysed = skipped = 0
    for (each, record, entry), result in zip(origins, results, strict=True):
        if isinstance(result, BadEvent):  # it still replaces an earlier event with its id, as in a file
            outcome.dead[place_name(each.name, entry.offset)] = record, result
        else:
            entry.value = result
            analysed += 1
            skipped += getattr(result, "sums", ()) is None

    is_new = [record.offset >= each.furthest for each, record, _ in origins]
    outcome.fields = tally(list(compress(texts, is_new)))
    outcome.counts.update(
        applied=analysed - skipped + len(outcome.visibility),
        skipped=skipped,
        deleted=len(outcome.contributions) - len(texts),
        dead=len(outcome.dead),
    )
    return outcome
