import json

import pytest
from aiokafka import AIOKafkaProducer
from aiokafka.record.default_records import _DefaultRecordBatchBuilderPy as Builder


class NotUtf8(str):
    def encode(self, *_):
        return b"\xff" * len(self)


@pytest.mark.parametrize("codec", [Builder.CODEC_NONE, Builder.CODEC_LZ4])
def test_a_header_name_that_is_not_utf8_stops_no_event(deployment, codec):
    def comment(number):
        return json.dumps({"id": number, "photo": "p", "text": "Nice!"}).encode()

    def abort(number):
        producer = deployment.producer(transactional_id=deployment.prefix)
        producer.init_transactions()
        producer.begin_transaction()
        producer.produce(topic, comment(number), partition=0)
        producer.flush()
        producer.abort_transaction()

    async def send(cluster, _):
        async with AIOKafkaProducer(bootstrap_servers=deployment.settings.kafka) as producer:
            await producer.send_and_wait(topic, comment(1), partition=0)
            batch = producer.create_batch()
            batch._builder = Builder(2, codec, 0, -1, -1, -1, 1 << 16)
            for number, name in (2, "ok"), (3, NotUtf8("no")), (4, "ok"):
                batch.append(timestamp=None, key=None, value=comment(number), headers=[(name, b"")])
            await (await producer.send_batch(batch, topic, partition=0))

    async def read(cluster, _):
        return [record.value async for record in cluster.read_all(topic)]

    topic = deployment.settings.topic("comments")
    deployment.create_topics()
    abort(0)
    deployment.run(send)
    abort(5)
    assert deployment.run(read) == [comment(number) for number in (1, 2, 3, 4)]
    deployment.start_worker()
    deployment.settle()
    assert deployment.redis.hget(f"{deployment.prefix}:photo:p", "comments") == "4"
