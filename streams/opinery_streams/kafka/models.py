"""The deployment's model, kept in Kafka so that a lost Redis can neither change nor lose it."""

import secrets
import zlib
from typing import NamedTuple

import msgspec

from opinery.errors import OpineryError
from opinery.model.folder import RULES, Model
from opinery_streams.kafka.cluster import Cluster
from opinery_streams.kafka.sending import Message, send_all

_PART_BYTES = 1 << 19
_CHOICE_KEY = b"choice/"


class Choice(msgspec.Struct, frozen=True):
    """Of the highest generation's choices, the first in the topic holds. So rival workers agree."""

    generation: int
    digest: str
    method: str
    rules: int  # the version of the rules when it was chosen
    shipped: bool
    upload: str
    parts: int

    @property
    def label(self) -> str:
        return f"{self.generation}:{self.digest}"


class Chosen(NamedTuple):
    choice: Choice
    model: Model


async def read_chosen(cluster: Cluster) -> Chosen | None:
    topic = cluster.settings.topic("model")
    parts: dict[bytes, bytes] = {}
    choice, packed = None, []
    async for record in cluster.read_all(topic):
        if not record.key.startswith(_CHOICE_KEY):
            parts[record.key] = record.value
            continue
        rival = msgspec.json.decode(record.value, type=Choice)
        its_parts = [parts.pop(_part_key(rival.upload, number), b"") for number in range(rival.parts)]
        if choice is None or rival.generation > choice.generation:
            choice, packed = rival, its_parts
    if choice is None:
        return None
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
    messages.append(Message(_CHOICE_KEY + upload.encode(), msgspec.json.encode(choice), partition=0))
    async with cluster.producer() as producer:
        await send_all(producer, cluster.settings.topic("model"), messages)


def _part_key(upload: str, number: int) -> bytes:
    return f"part/{upload}/{number}".encode()
