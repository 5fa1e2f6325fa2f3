import asyncio
import socket
import subprocess
import sys

import pytest
from aiokafka import AIOKafkaClient, AIOKafkaProducer, errors
from aiokafka.protocol.coordination import FindCoordinatorRequest

from opinery_streams.base.settings import Settings
from opinery_streams.kafka.bootstrap import first_metadata
from opinery_streams.kafka.overrides import using
from opinery_streams.kafka.sending import Message, send_all
from opinery_streams.operations.failures import in_plain_words

LEAVES_AIOKAFKA_ALONE = """
import asyncio, sys
import aiokafka, aiokafka.admin

def contents():
    modules = [module for name, module in sys.modules.items() if name.startswith("aiokafka")]
    classes = [each for module in modules for each in vars(module).values() if isinstance(each, type)]
    return {(each, name): value for each in modules + classes for name, value in vars(each).items() if callable(value)}

before = contents()
from opinery_streams.kafka.cluster import Cluster
from opinery_streams.base.settings import Settings
import opinery_streams.client

async def read():
    async with Cluster(Settings(kafka=sys.argv[1])) as cluster, cluster.producer():
        return [record async for record in cluster.read_all(sys.argv[2])]

asyncio.run(read())
after = contents()
print([key for key in before if after[key] is not before[key]])
"""


def test_other_users_of_aiokafka_in_the_program_see_no_change(deployment):
    deployment.publish("comments", [{"id": 1, "photo": "p", "text": "Nice"}])
    arguments = deployment.settings.kafka, deployment.settings.topic("comments")
    assert subprocess.check_output([sys.executable, "-c", LEAVES_AIOKAFKA_ALONE, *arguments], text=True) == "[]\n"


def test_an_override_that_would_have_no_effect_is_named():
    with pytest.raises(ImportError, match=r"AIOKafkaProducer\.start does not use Fetcher"):
        using(AIOKafkaProducer.start, Fetcher=object)


def test_a_connection_dropped_while_finding_a_coordinator_is_made_again(deployment, monkeypatch):
    send, dropped = AIOKafkaClient.send, []

    async def drop_once(client, node, request, **options):
        if isinstance(request, FindCoordinatorRequest) and not dropped:
            dropped.append(connection := await client._get_conn(node))
            reply = connection.send(request)
            connection.close()
            return await reply
        return await send(client, node, request, **options)

    async def transact(cluster, _):
        async with cluster.producer(transactional_id=deployment.prefix) as producer, producer.transaction():
            await send_all(producer, deployment.settings.topic("scores"), [Message(b"key", b"value")])

    deployment.create_topics()
    monkeypatch.setattr(AIOKafkaClient, "send", drop_once)
    deployment.run(transact)
    assert dropped
    assert [message.value() for message in deployment.read("scores")] == [b"value"]


def test_a_silent_server_is_not_waited_for(stack):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        servers = [silent.getsockname(), ("127.0.0.1", stack.kafka.port)]
        metadata, timed_out = asyncio.run(first_metadata(servers, {}))
    assert ([broker[1:3] for broker in metadata.brokers], timed_out) == (servers[1:], {})


@pytest.mark.parametrize(
    ("kafka", "error", "advice"),
    [
        ("127.0.0.1:19092", errors.KafkaConnectionError(), "start it with `opinery up`"),
        ("127.0.0.1:1,127.0.0.1:2", errors.KafkaConnectionError(), "check that it runs"),
        ("broker:9092", errors.KafkaConnectionError(), "check that it runs"),
        ("127.0.0.1:19092", TimeoutError(), "check the brokers"),
        ("broker:9092", errors.NotEnoughReplicasError(), "check the brokers"),
    ],
)
def test_the_advice_fits_the_failure(kafka, error, advice):
    assert advice in str(in_plain_words(Settings(kafka=kafka), error))
