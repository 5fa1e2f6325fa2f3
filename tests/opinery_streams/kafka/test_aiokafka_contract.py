"""What we rely on in aiokafka beyond its public interface. If a release changes one of these, its test fails."""

import asyncio
import inspect
from operator import attrgetter

import pytest
from aiokafka import AIOKafkaClient, AIOKafkaConsumer, TopicPartition
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.cluster import ClusterMetadata
from aiokafka.consumer.fetcher import PartitionRecords
from aiokafka.consumer.group_coordinator import GroupCoordinator
from aiokafka.producer.sender import Sender
from aiokafka.protocol.metadata import MetadataRequest
from aiokafka.record.default_records import _DefaultRecordBatchBuilderPy, _DefaultRecordBatchPy
from aiokafka.structs import BrokerMetadata

from opinery_streams.kafka import clients, fetching
from opinery_streams.kafka.protocol import DescribeTopics
from tests.support.contracts import assert_overrides, case_id


def built(kind):
    """Not started, so it connects to nothing."""

    async def build():
        made = kind(bootstrap_servers="127.0.0.1:1")
        made._closed = True  # or it warns when it is collected
        return made

    return asyncio.run(build())


def partition_records(header_name):
    builder = _DefaultRecordBatchBuilderPy(2, 0, 0, -1, -1, -1, 1 << 16)
    builder.append(0, timestamp=1, key=None, value=b"value", headers=[("name", b"")])
    fetched = fetching._Fetched(bytes(builder.build()).replace(b"name", header_name))
    return fetching._PartitionRecords(TopicPartition("topic", 0), fetched, [], 0, None, None, False, 0)


@pytest.mark.parametrize(
    ("ours", "name", "caller"),
    [
        (clients._Client, "bootstrap", AIOKafkaConsumer),
        (clients._Client, "get_random_node", AIOKafkaClient),
        (clients._Client, "coordinator_lookup", Sender),
        (clients._Client, "_metadata_update", AIOKafkaClient),
        (clients.Admin, "_send_request", AIOKafkaAdminClient),
        (clients.Admin, "_send_to_controller", AIOKafkaAdminClient),
        (fetching._PartitionRecords, "_contains_abort_marker", PartitionRecords),
        (fetching._PartitionRecords, "_unpack_records", PartitionRecords),
        (fetching._LenientRecords, "next_batch", PartitionRecords),
        (fetching._LenientBatch, "_maybe_uncompress", _DefaultRecordBatchPy),
    ],
    ids=case_id,
)
def test_it_calls_our_override(ours, name, caller):
    assert_overrides(ours, name, caller)


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("_bootstrap_servers", str | list),
        ("_conns", dict),
        ("_retry_backoff", float),
        ("_sync_task", type(None)),
        ("cluster._brokers", dict),
        ("cluster._bootstrap_brokers", dict),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_its_client_has_the_attribute(name, kind):
    assert isinstance(attrgetter(name)(built(AIOKafkaClient)), kind)


def test_its_client_keeps_metadata_current_in_a_task_that_it_cancels():
    assert "self._md_synchronizer()" in inspect.getsource(AIOKafkaClient.bootstrap)
    assert "self._sync_task.cancel()" in inspect.getsource(AIOKafkaClient.close)


@pytest.mark.parametrize(
    ("kind", "name"),
    [(clients.Producer, "client"), (clients.Consumer, "_client"), (clients.Admin, "_client")],
    ids=case_id,
)
def test_our_connections_are_built_in(kind, name):
    assert isinstance(getattr(built(kind), name), clients._Client)


def test_the_configured_addresses_stay_known_as_brokers():
    cluster = ClusterMetadata(bootstrap_servers="127.0.0.1:1")
    (node,) = cluster._bootstrap_brokers
    assert cluster.is_bootstrap(node)
    assert cluster.broker_metadata(node)[1:3] == ("127.0.0.1", 1)
    assert BrokerMetadata._fields[1:3] == ("host", "port")


def test_a_metadata_request_can_forbid_making_a_topic():
    request = MetadataRequest(["topic"], allow_auto_topic_creation=False).prepare({3: (0, 10)})
    assert request.allow_auto_topic_creation is False


def test_a_request_of_our_own_is_sent_in_its_version():
    request = DescribeTopics(["topic"]).prepare({3: (0, 12)})
    assert request.API_VERSION == 10
    assert b"topic" in request.encode()


def test_a_groups_error_waits_in_the_coordinator():
    assert built(AIOKafkaConsumer)._coordinator is None
    assert "self._coordinator.check_errors()" in inspect.getsource(AIOKafkaConsumer)
    assert not inspect.iscoroutinefunction(GroupCoordinator.check_errors)


@pytest.mark.parametrize("name", ["_records", "_aborted_transactions", "_aborted_producers", "next_fetch_offset"])
def test_a_fetch_keeps_its_state_in_the_attribute(name):
    assert name in vars(partition_records(b"name"))


def test_the_slow_reader_decodes_a_header_name_from_its_buffer():
    assert [record.headers for record in partition_records(b"na\xffe")] == [(("na\ufffde", b""),)]


def test_a_marker_with_no_record_aborts_nothing():
    assert partition_records(b"name")._contains_abort_marker(iter([])) is False
