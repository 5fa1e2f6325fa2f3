"""Decodes and analyses a bundle's records. It talks to no service."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import compress
from typing import Any

from aiokafka import ConsumerRecord

from opinery.analysis.analyzer import Analyzer, in_batches, isolating_failures
from opinery.base.errors import BadEvent
from opinery.base.events import Comment, Review, Visibility, order_key
from opinery_streams.agents.bundles import Bundle, Slice
from opinery_streams.kafka.compaction import require_safe_keys
from opinery_streams.kafka.orders import written_ends
from opinery_streams.store.counts import tally
from opinery_streams.store.positions import place_name
from opinery_streams.store.queues import MisfiledOrder
from opinery_streams.store.records import Record


@dataclass(repr=False)
class Outcome:
    """What a bundle's records turned out to be."""

    contributions: list[tuple[str, Record[Any]]] = field(default_factory=list)  # by id
    visibility: list[tuple[str, Record[bool]]] = field(default_factory=list)  # by photo
    dead: dict[str, tuple[ConsumerRecord, BadEvent]] = field(default_factory=dict)  # by place
    failures: dict[int, BadEvent] = field(default_factory=dict)  # of the analysis, by the text's hash
    analysed: int = 0
    failed_again: dict[str, BadEvent] = field(default_factory=dict)  # read before, and now the analysis fails
    orders: list[tuple[Record[Any], bytes]] = field(default_factory=list)  # of the above, with where the logs ended
    misfiled: list[MisfiledOrder] = field(default_factory=list)
    fields: list[int] = field(default_factory=list)  # the tally of the events that were not read before
    counts: Counter[str] = field(default_factory=Counter)  # by what became of them


def examine(analyzer: Analyzer, bundle: Bundle, is_compacted: bool) -> Outcome:
    outcome, source = Outcome(), bundle.source
    texts: list[Review | Comment] = []
    origins: list[tuple[Slice, ConsumerRecord, Record[Any]]] = []
    for each in bundle.slices:
        log_number, base = source.log_number(each.partition.partition), each.end.base
        for record in each.records:
            offset = base + record.offset
            try:
                event = source.decode(record, offset)
            except BadEvent as error:
                outcome.dead[place_name(each.name, offset)] = record, error.with_traceback(None)
                continue
            entry: Record[Any] = Record(record.timestamp, log_number, offset, None)
            if isinstance(event, Visibility):
                entry.value = event.hidden
                outcome.visibility.append((event.photo, entry))
                if record.key != order_key(event.photo) and record.offset >= each.furthest:
                    outcome.misfiled.append(MisfiledOrder(event.photo, (record.key or b"").decode(errors="replace")))
            else:
                outcome.contributions.append((event.id, entry))
            if isinstance(event, Review | Comment):
                texts.append(event)
                origins.append((each, record, entry))
            elif ends := written_ends(record):
                outcome.orders.append((entry, ends))
    if is_compacted:
        require_safe_keys(source.topic, zip((record.key for _, record, _ in origins), texts, strict=True))

    analyse: Any = Analyzer.reviews if source.kind == "reviews" else Analyzer.comments
    results = (result for batch in in_batches(texts) for result in isolating_failures(analyzer, analyse, batch))
    skipped = 0
    for (each, record, entry), event, result in zip(origins, texts, results, strict=True):
        if isinstance(result, BadEvent):  # it still replaces an earlier event with its id, as in a file
            outcome.dead[place_name(each.name, entry.offset)] = record, result
            outcome.failures[hash(event.text)] = result
            if record.offset < each.furthest and not each.end.reuses_offsets:
                outcome.failed_again[place_name(each.name, entry.offset)] = result
        else:
            entry.value = result
            outcome.analysed += 1
            skipped += getattr(result, "sums", ()) is None

    is_new = [record.offset >= each.furthest for each, record, _ in origins]
    outcome.fields = tally(list(compress(texts, is_new)))
    outcome.counts.update(
        applied=outcome.analysed - skipped + len(outcome.visibility),
        skipped=skipped,
        deleted=len(outcome.contributions) - len(texts),
        dead=len(outcome.dead),
    )
    return outcome
