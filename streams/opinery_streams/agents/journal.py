"""Keeps in the model topic what compaction may take from the input topics, so that a rebuild still knows it.

That is a deletion which beat an event in another partition, since the event outlasts it, and an order to hide or show
whose key a comment can share. An entry holds ids and places, and no text.
"""

import secrets
from collections.abc import Iterable
from typing import Any, Literal

import msgspec

from opinery.base.events import Kind
from opinery_streams.base.catalog import Catalog
from opinery_streams.kafka.catalog import JOURNAL_KEY, read_on
from opinery_streams.kafka.cluster import Cluster
from opinery_streams.kafka.sending import Message, send_all
from opinery_streams.kafka.sources import sources_in
from opinery_streams.operations.partitions import Logs, PartitionLog, logs_of
from opinery_streams.store.applying import apply_events
from opinery_streams.store.catalog import save_catalog, stored_catalog
from opinery_streams.store.comments import apply_visibility
from opinery_streams.store.connection import Store, Transaction
from opinery_streams.store.meta import expect_model
from opinery_streams.store.positions import read_positions
from opinery_streams.store.records import Record

_NOTES_A_MESSAGE = 400  # with the longest ids, they fit Kafka's default limit


class _Note(msgspec.Struct, array_like=True):
    """That an id's last message in a partition was here. It is a deletion unless it says otherwise."""

    id: str
    partition: int
    topic_id: str
    offset: int  # Kafka's
    timestamp: int
    hidden: bool | None
    outdated_below: int


class _Entry(msgspec.Struct):
    about: Kind | Literal["visibility"]
    notes: list[_Note]


async def write_journal(
    cluster: Cluster, logs: Logs, about: Kind | Literal["visibility"], records: Iterable[tuple[str, Record[Any]]]
) -> None:
    """`records` are deletions, or orders. A note stays true, so writing one twice does no harm."""
    notes = [
        _note_of(id_, record, log)
        for id_, record in records
        if (log := logs.get(record.partition)) and record.offset >= log.base
    ]
    entries = (
        _Entry(about, notes[start : start + _NOTES_A_MESSAGE]) for start in range(0, len(notes), _NOTES_A_MESSAGE)
    )
    if messages := [
        Message(JOURNAL_KEY + secrets.token_hex(8).encode(), msgspec.json.encode(entry), partition=0)
        for entry in entries
    ]:
        async with cluster.producer() as producer:
            await send_all(producer, cluster.settings.topic("model"), messages)


async def follow_journal(cluster: Cluster, store: Store, label: str) -> None:
    """Apply the entries that Redis lacks, each together with the catalog that says so."""
    stored = await stored_catalog(store)
    async for catalog, written in read_on(cluster, stored or Catalog()):
        transaction = store.transaction()
        expect_model(transaction, label)
        save_catalog(transaction, stored, catalog)
        if entry := _decode(written):
            await _apply(cluster, transaction, catalog, entry)
        await transaction.commit()
        stored = catalog


def _note_of(id_: str, record: Record[Any], log: PartitionLog) -> _Note:
    outdated_below = dict(record.outdated_below).get(record.partition, log.base) - log.base
    offset = record.offset - log.base
    return _Note(id_, record.partition, log.topic_id, offset, record.timestamp, record.value, outdated_below)


def _record_of(note: _Note, log: PartitionLog) -> Record[Any]:
    outdated_below = ((note.partition, log.base + note.outdated_below),) if note.outdated_below else ()
    return Record(note.timestamp, note.partition, log.base + note.offset, note.hidden, (), outdated_below)


def _decode(written: bytes | None) -> _Entry | None:
    try:
        return msgspec.json.decode(written or b"", type=_Entry)
    except msgspec.DecodeError:  # it is none of ours
        return None


async def _apply(cluster: Cluster, transaction: Transaction, catalog: Catalog, entry: _Entry) -> None:
    kind: Kind = "comments" if entry.about == "visibility" else entry.about
    positions = await read_positions(transaction.unchecked)
    logs = await logs_of(cluster, sources_in(cluster, catalog), kind, positions)
    records = [
        (note.id, _record_of(note, log))
        for note in entry.notes
        if (log := logs.get(note.partition)) and log.topic_id == note.topic_id
    ]
    if entry.about == "visibility":
        await apply_visibility(transaction, records, Record.recalling)
    else:
        await apply_events(transaction, kind, records, Record.recalling)
