import asyncio
import random

import pytest
from aiokafka.errors import UnknownTopicOrPartitionError
from confluent_kafka.admin import AdminClient, ConfigResource, NewTopic

from opinery.base.errors import OpineryError
from opinery_streams.kafka.cluster import TOPICS
from opinery_streams.kafka.sending import Message, send_all
from opinery_streams.kafka.topics import missing_topics


def admin_of(deployment):
    return AdminClient({"bootstrap.servers": deployment.settings.kafka})


def test_publishing_first_makes_topics_that_keep_everything(deployment):
    deployment.opinery("publish", "reviews", "-", stdin='{"domain": "tv", "text": ""}')
    admin = admin_of(deployment)

    def config(name):
        resource = ConfigResource("topic", deployment.settings.topic(name))
        return {key: entry.value for key, entry in admin.describe_configs([resource])[resource].result().items()}

    assert config("reviews")["retention.ms"] == config("comments")["retention.ms"] == "-1"
    assert config("scores")["cleanup.policy"] == "compact"
    assert deployment.rows("status")[0] == {
        **dict.fromkeys(["workers", "comments_lag", "applied", "unranked_domains", "unannounced", "dead_letters"], 0),
        **{"lag": 1, "reviews_lag": 1, "model": None, "method": None, "fields": [], "warnings": []},
    }


def test_the_local_broker_keeps_what_an_early_producer_sends(deployment):
    producer, admin = deployment.producer(), admin_of(deployment)
    resource = ConfigResource("topic", deployment.settings.topic("comments"))
    producer.produce(resource.name, b"{}")
    producer.flush()
    config = admin.describe_configs([resource])[resource].result()
    assert (config["retention.ms"].value, config["flush.messages"].value) == ("-1", "1")


def test_looking_a_topic_up_does_not_create_it(deployment):
    async def look(cluster, _):
        async with cluster.producer() as producer:
            await producer.client.add_topic(deployment.settings.topic("reviews"))
        return await missing_topics(cluster)

    deployment.run(look)
    assert "Kafka has no" in deployment.opinery("status", status=1).stderr
    assert deployment.run(look) == list(TOPICS)


def test_status_reports_topics_that_forget(deployment):
    admin = admin_of(deployment)
    for made in admin.create_topics(
        [NewTopic(deployment.settings.topic(n), 1, config={"retention.ms": "604800000"}) for n in ("reviews", "scores")]
    ).values():
        made.result()
    deployment.create_topics()
    retention, compaction = deployment.rows("status")[0]["warnings"]
    assert ".reviews has limited retention" in retention
    assert ".scores is not only compacted" in compaction


def test_reading_a_topic_ends_if_it_is_deleted_meanwhile(deployment):
    deployment.create_topics()
    topic, noise = deployment.settings.topic("comments"), random.Random(0).randbytes

    async def read(cluster, _):
        async with cluster.producer() as producer:
            await send_all(producer, topic, [Message(None, noise(500_000), partition=0) for _ in range(20)])
        records = cluster.read_all(topic)
        await anext(records)
        await cluster.admin.delete_topics([topic])
        async with asyncio.timeout(30):
            return [record async for record in records]

    with pytest.raises(UnknownTopicOrPartitionError):
        deployment.run(read)


def test_a_topic_is_described_and_read_from_given_offsets(deployment):
    deployment.create_topics()
    topic = deployment.settings.topic("comments")

    async def check(cluster, _):
        async def read(starts):
            return [record.value async for record in cluster.read_all(topic, starts)]

        async with cluster.producer() as producer:
            await send_all(producer, topic, [Message(None, b"%d" % n, partition=n % 2) for n in range(6)])
        info = await cluster.topic(topic)
        first, second, *_ = info.partitions
        assert info.epochs == (0,) * len(info.partitions)
        assert await read({second: 1}) == [b"3", b"5"]
        assert await read({first: 99}) == await read({}) == []
        configs = await cluster.configs([topic, f"{topic}.missing"])
        assert {name: each["retention.ms"] for name, each in configs.items()} == {topic: "-1"}

    deployment.run(check)


def test_a_refused_creation_gives_the_brokers_reason(deployment):
    """Kafka takes a dot and an underscore in a topic's name for the same."""
    taken, admin = deployment.settings.topic("reviews").replace(".", "_"), admin_of(deployment)
    admin.create_topics([NewTopic(taken, 1)])[taken].result()
    with pytest.raises(OpineryError, match=f"won't create it .*collides with existing topic: {taken}"):
        deployment.create_topics()
