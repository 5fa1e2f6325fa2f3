"""The request for a topic's id and leader epochs, which aiokafka lacks."""

from collections.abc import Iterable

from aiokafka.protocol.api import Request, RequestStruct, Response
from aiokafka.protocol.types import (
    Boolean,
    CompactArray,
    CompactString,
    Int16,
    Int32,
    Int64,
    Schema,
    TaggedFields,
)

_STRING = CompactString("utf-8")
_UUID = ("id_high", Int64), ("id_low", Int64)
_TAGS = ("tags", TaggedFields)
_NODES = CompactArray(Int32)


class _MetadataResponse(Response):  # type: ignore[misc]
    API_KEY = 3
    API_VERSION = 10
    _BROKERS = CompactArray(("node", Int32), ("host", _STRING), ("port", Int32), ("rack", _STRING), _TAGS)
    _PARTITIONS = CompactArray(
        *(("error_code", Int16), ("partition", Int32), ("leader", Int32), ("leader_epoch", Int32)),
        *(("replicas", _NODES), ("in_sync", _NODES), ("offline", _NODES), _TAGS),
    )
    _TOPICS = CompactArray(
        *(("error_code", Int16), ("name", _STRING), *_UUID, ("internal", Boolean)),
        *(("partitions", _PARTITIONS), ("operations", Int32), _TAGS),
    )
    SCHEMA = Schema(
        *(("throttle_time_ms", Int32), ("brokers", _BROKERS), ("cluster_id", _STRING), ("controller", Int32)),
        *(("topics", _TOPICS), ("operations", Int32), _TAGS),
    )


class _MetadataRequest(RequestStruct):  # type: ignore[misc]
    API_KEY = 3
    API_VERSION = 10  # the first with topic ids: Kafka 2.8
    FLEXIBLE_VERSION = True
    RESPONSE_TYPE = _MetadataResponse
    SCHEMA = Schema(
        ("topics", CompactArray(*_UUID, ("name", _STRING), _TAGS)),
        *(("auto_create", Boolean), ("cluster_operations", Boolean), ("topic_operations", Boolean), _TAGS),
    )


class DescribeTopics(Request[_MetadataRequest]):  # type: ignore[misc]
    API_KEY = 3

    def __init__(self, topics: Iterable[str]) -> None:
        self._topics = topics

    def build(self, request_struct_class: type[_MetadataRequest]) -> _MetadataRequest:
        return request_struct_class([(0, 0, topic, {}) for topic in self._topics], False, False, False, {})
