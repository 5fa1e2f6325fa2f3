"""Has Kafka really compact a topic, within seconds."""

import json
import time

from confluent_kafka.admin import AdminClient, AlterConfigOpType, ConfigEntry, ConfigResource, NewPartitions, NewTopic

from tests.support.deployment import wait_for

AT_ONCE = {
    "cleanup.policy": "compact",
    "segment.ms": "100",
    "min.cleanable.dirty.ratio": "0",
    "delete.retention.ms": "100",
}
NEVER = {"cleanup.policy": "delete", "segment.ms": "604800000"}


def _done(deployment, call):
    admin = AdminClient({"bootstrap.servers": deployment.settings.kafka, "log_level": 0})
    return [future.result(60) for future in call(admin).values()]


def configure(deployment, topic, settings):
    def alter(kind, name, values):
        entries = [ConfigEntry(*each, incremental_operation=AlterConfigOpType.SET) for each in values.items()]
        resource = ConfigResource(kind, name, incremental_configs=entries)
        _done(deployment, lambda admin: admin.incremental_alter_configs([resource]))

    alter("topic", deployment.settings.topic(topic), settings)
    for broker in deployment.producer().list_topics(timeout=60).brokers:
        alter("broker", str(broker), {"log.cleaner.backoff.ms": "200"})


def create(deployment, topic, settings):
    name = deployment.settings.topic(topic)
    _done(deployment, lambda admin: admin.create_topics([NewTopic(name, 1, config=settings)]))
    wait_for(lambda: partition_count(deployment, topic))


def add_partition(deployment, topic):
    wanted = partition_count(deployment, topic) + 1
    _done(deployment, lambda admin: admin.create_partitions([NewPartitions(deployment.settings.topic(topic), wanted)]))
    wait_for(lambda: partition_count(deployment, topic) == wanted)


def partition_count(deployment, topic):
    name = deployment.settings.topic(topic)
    return len(deployment.run(lambda cluster, _: cluster.describe([name])).get(name, _NoTopic).partitions)


class _NoTopic:
    partitions = ()


def compact_until(deployment, topic, condition):
    """`condition` is given the topic's messages. Only a later message closes a segment, so some are sent."""
    filler = {"key": "filler", "value": json.dumps({"id": "filler", "deleted": True})}
    partitions = range(partition_count(deployment, topic))

    def is_done():
        deployment.send(topic, [filler | {"partition": number} for number in partitions])
        time.sleep(0.3)
        return condition(deployment.read(topic))

    wait_for(is_done, 120)


def has_no_tombstone(messages):
    return all(message.value() is not None for message in messages)
