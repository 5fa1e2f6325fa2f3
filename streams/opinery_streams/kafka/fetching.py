"""Reads what brokers hold but aiokafka raises on, and could never get past.

A header's name may not be UTF-8, and compaction can leave a transaction's marker with no record in it.
"""

from collections.abc import Iterator
from typing import Any

from aiokafka import ConsumerRecord
from aiokafka.consumer import fetcher
from aiokafka.record.control_record import ABORT_MARKER, ControlRecord
from aiokafka.record.default_records import _DefaultRecordBatchPy
from aiokafka.record.memory_records import MemoryRecords, _MemoryRecordsPy

from opinery_streams.kafka.overrides import using


class _Fetched:
    """aiokafka's compiled reader, and the bytes that it reads."""

    def __init__(self, data: bytes) -> None:
        self.data, reader = data, MemoryRecords(data)
        self.has_next, self.next_batch, self.size_in_bytes = reader.has_next, reader.next_batch, reader.size_in_bytes


class _PartitionRecords(fetcher.PartitionRecords):  # type: ignore[misc]
    _records: Any
    _aborted_transactions: list[Any]

    def _contains_abort_marker(self, next_batch: Any) -> bool:
        marker = next(next_batch, None)
        return marker is not None and ControlRecord.parse(marker.key) == ABORT_MARKER

    def _unpack_records(self) -> Iterator[ConsumerRecord]:
        aborted = self._aborted_transactions.copy()
        try:
            yield from super()._unpack_records()
        except UnicodeDecodeError:
            # This fetch is read again from its start, by the slow reader.
            unread = self.next_fetch_offset
            self._records, self._aborted_transactions = _LenientRecords(self._records.data), aborted
            self._aborted_producers.clear()
            yield from (record for record in super()._unpack_records() if record.offset >= unread)


class Fetcher(fetcher.Fetcher):  # type: ignore[misc]
    _proc_fetch_request = using(
        fetcher.Fetcher._proc_fetch_request, MemoryRecords=_Fetched, PartitionRecords=_PartitionRecords
    )


class _LenientRecords(_MemoryRecordsPy):  # type: ignore[misc]
    def next_batch(self) -> Any:
        data, batch = self._next_slice, super().next_batch()
        return _LenientBatch(data) if data[self.MAGIC_OFFSET] >= 2 else batch  # older formats have no headers


class _LenientBatch(_DefaultRecordBatchPy):  # type: ignore[misc]
    _buffer: bytes

    def _maybe_uncompress(self) -> None:
        super()._maybe_uncompress()
        self._buffer = _LenientBytes(self._buffer)


class _LenientBytes(bytes):
    def __getitem__(self, index: Any) -> Any:
        found = super().__getitem__(index)
        return _LenientBytes(found) if isinstance(index, slice) else found

    def decode(self, encoding: str = "utf-8", errors: str = "replace") -> str:
        return super().decode(encoding, errors)
