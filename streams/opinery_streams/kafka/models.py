"""The deployment's model, kept in Kafka so that a lost Redis can neither change nor lose it."""

import secrets
import zlib
from typing import NamedTuple

import msgspec

from opinery.base.errors import OpineryError
from opinery.model.folder import RULES, Model
from opinery_streams.base.catalog import Choice
from opinery_streams.kafka.catalog import CHOICE_KEY, read_catalog
from opinery_streams.kafka.cluster import Cluster
from opinery_streams.kafka.sending import Message, send_all

_PART_BYTES = 1 << 19


class Chosen(NamedTuple):
    choice: Choice
    model: Model


async def read_chosen(cluster: Cluster) -> Chosen | None:
    topic = cluster.settings.topic("model")
    if not (choice := (await read_catalog(cluster)).choice):
        return None
    parts = dict.fromkeys((_part_key(choice.upload, number) for number in range(choice.parts)), b"")
    async for record in cluster.read_all(topic):
        if record.key in parts:
            parts[record.key] = record.value
    packed = list(parts.values())
    if not all(packed):
        raise OpineryError(
            f"{topic} has lost part of model {choice.digest}: delete the topic, and start a worker with that model"
        )
    files = msgspec.msgpack.decode(zlib.decompress(b"".join(packed)), type=dict[str, bytes])
    return Chosen(choice, Model(files))


async def propose(cluster: Cluster, model: Model, generation: int) -> None:
    """The choice goes last, so a proposal that is cut short counts for nothing."""
    packed = zlib.compress(msgspec.msgpack.encode(dict(model.files)), 1)
    upload = secrets.token_hex(8)
    messages = [
        Message(_part_key(upload, number), packed[start : start + _PART_BYTES], partition=0)
        for number, start in enumerate(range(0, len(packed), _PART_BYTES))
    ]
    method = model.settings.method
    shipped = model.digest == Model.shipped(method).digest
    choice = Choice(generation, model.digest, method, RULES, shipped, upload, len(messages))
    messages.append(Message(CHOICE_KEY + upload.encode(), msgspec.json.encode(choice), partition=0))
    async with cluster.producer() as producer:
        await send_all(producer, cluster.settings.topic("model"), messages)


def _part_key(upload: str, number: int) -> bytes:
    return f"part/{upload}/{number}".encode()
