"""These share one cluster, and the first of them sees it start."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from confluent_kafka.admin import AdminClient, NewTopic

from opinery_streams.kafka.cluster import TOPICS
from opinery_streams.kafka.sending import Message, send_all
from opinery_streams.kafka.topics import ensure_topics, missing_topics, topic_warnings
from tests.support.deployment import Deployment, wait_for
from tests.support.three_brokers import ThreeBrokers


@pytest.fixture(scope="module")
def brokers(tmp_path_factory):
    with ThreeBrokers(tmp_path_factory.mktemp("three")) as made:
        yield made


@pytest.fixture
def deployment(brokers, tmp_path):
    with Deployment(brokers, tmp_path) as made:
        yield made


def comments(*ids):
    return [{"id": id_, "photo": "p", "text": "Great light"} for id_ in ids]


def replication(deployment):
    async def look(cluster, _):
        topics = await cluster.describe(map(cluster.settings.topic, TOPICS))
        configs = await cluster.configs(topics)
        return [(topic.replicas, configs[name]["min.insync.replicas"]) for name, topic in topics.items()]

    return deployment.run(look)


def create(deployment, name, replicas, **config):
    admin = AdminClient({"bootstrap.servers": deployment.settings.kafka, "log_level": 0})
    topic = NewTopic(deployment.settings.topic(name), 1, replicas, config=config)
    admin.create_topics([topic])[topic.topic].result()
    wait_for(lambda: name not in deployment.run(lambda cluster, _: missing_topics(cluster)))
    return topic.topic


def test_topics_wait_for_brokers_that_have_yet_to_start(brokers, deployment):
    async def create_early(cluster, _):
        creating = asyncio.create_task(ensure_topics(cluster))
        await asyncio.wait([creating], timeout=1)
        creating.cancel()
        return await missing_topics(cluster)

    brokers.start_kafka(brokers.brokers[:2])
    assert deployment.run(create_early) == list(TOPICS)


def test_topics_made_while_two_brokers_are_down_have_three_replicas(brokers, deployment):
    async def create_seeing_only_live_brokers(cluster, _):
        known_brokers = cluster.known_brokers
        cluster.known_brokers = lambda: known_brokers([])  # as for a user who may see no other topic
        while len(await cluster.known_brokers()) > 1:
            await asyncio.sleep(0.1)
        await ensure_topics(cluster)

    brokers.start_kafka()
    for broker in brokers.brokers[1:]:
        broker.stop()
    deployment.run(create_seeing_only_live_brokers)
    assert replication(deployment) == [(3, "2")] * len(TOPICS)


def test_topics_with_too_few_copies_are_named(brokers, deployment):
    brokers.start_kafka()
    few, unsynced = create(deployment, "reviews", 2), create(deployment, "comments", 3)
    deployment.create_topics()
    first, second = wait_for(lambda: deployment.run(lambda cluster, _: topic_warnings(cluster)))
    assert first.startswith(f"{few} has a replication factor of 2 and min.insync.replicas=1")
    assert second.startswith(f"{unsynced} has a replication factor of 3 and min.insync.replicas=1")


def test_a_marker_that_compaction_emptied_is_read_past(brokers, deployment):
    brokers.start_kafka()
    eager = {"segment.ms": "100", "delete.retention.ms": "0", "min.cleanable.dirty.ratio": "0"}
    topic = create(deployment, "comments", 1, **eager, **{"cleanup.policy": "compact"})
    transactional, plain = deployment.producer(transactional_id=deployment.prefix), deployment.producer()
    transactional.init_transactions()
    transactional.begin_transaction()
    transactional.produce(topic, b"old", b"key")
    transactional.flush()
    # A successor aborts it. That marker is all that is known of the new epoch, so compaction keeps its shell.
    deployment.producer(transactional_id=deployment.prefix).init_transactions()
    (partition,) = brokers.controller.folder.parent.glob(f"kafka-*/data/{topic}-0")

    def marker_is_empty():
        plain.produce(topic, b"new", b"key")
        plain.flush()
        with suppress(FileNotFoundError):  # while the cleaner swaps it
            first_batch = (partition / f"{0:020}.log").read_bytes()
            is_control, records = int.from_bytes(first_batch[21:23]) & 0x20, int.from_bytes(first_batch[57:61])
            return is_control and not records
        return False

    async def read(cluster, _):
        return {record.value async for record in cluster.read_all(topic)}

    wait_for(marker_is_empty, 30)
    assert deployment.run(read) == {b"new"}


def test_commands_work_just_after_a_broker_is_killed(brokers, deployment):
    def publish(id_):
        deployment.opinery("publish", "comments", "-", stdin="\n".join(map(json.dumps, comments(*range(id_, id_ + 9)))))

    async def outlive(cluster, _):
        topic = await cluster.topic(cluster.settings.topic("comments"))
        brokers.brokers[cluster.admin._client.get_random_node() - 1].kill()
        with ThreadPoolExecutor() as pool:
            commands = [pool.submit(publish, 0), pool.submit(deployment.rows, "status")]
            assert await cluster.topic(cluster.settings.topic("comments")) == topic
            assert len(await cluster.offset_ranges(topic.partitions)) == 3
        return [command.result() for command in commands]

    brokers.start_kafka()
    deployment.create_topics()
    deployment.run(outlive)
    (status,) = deployment.rows("status")
    assert (status["lag"], status["warnings"]) == (9, [])


def test_a_worker_and_a_client_follow_brokers_to_new_addresses(brokers, deployment):
    topic = deployment.settings.topic("comments")

    async def publish_before_and_after(cluster, _):
        async def publish(id_):
            (event,) = comments(id_)
            deployment.history["comments"].append(event)
            await send_all(producer, topic, [Message(id_.encode(), json.dumps(event).encode())])

        async with cluster.producer() as producer:
            await publish("before")
            await asyncio.to_thread(deployment.settle)
            await asyncio.to_thread(brokers.change_addresses)
            await publish("after")
        return [record.key async for record in cluster.read_all(topic)]

    brokers.start_kafka()
    deployment.create_topics()
    deployment.start_worker()
    assert sorted(deployment.run(publish_before_and_after)) == [b"after", b"before"]
    deployment.assert_equals_batch()
