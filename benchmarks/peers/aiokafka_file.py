"""aiokafka's producer alone: each line of a file, keyed by its id, with Opinery's guarantees."""

import json
import sys
from pathlib import Path

import uvloop
from aiokafka import AIOKafkaProducer


async def main(servers, topic, path):
    options = {"enable_idempotence": True, "compression_type": "lz4", "max_batch_size": 1 << 18}
    async with AIOKafkaProducer(bootstrap_servers=servers, **options) as producer:
        with Path(path).open("rb") as lines:
            for line in lines:
                await producer.send(topic, line, json.loads(line)["id"].encode())
        await producer.flush()


uvloop.run(main(*sys.argv[1:]))
