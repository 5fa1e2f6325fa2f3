"""The form of a dead letter."""

from aiokafka import ConsumerRecord

from opinery.base.errors import BadEvent
from opinery_streams.kafka.sending import Message

# Together they fit a topic that was made with Kafka's default limit.
_MOST_VALUE_BYTES = 1_000_000
_MOST_KEY_BYTES = 8192


def dead_letter(place: str, record: ConsumerRecord, error: BadEvent) -> Message:
    key = record.key and record.key[:_MOST_KEY_BYTES]
    value = record.value and record.value[:_MOST_VALUE_BYTES]
    headers = {"topic": record.topic, "partition": record.partition, "offset": record.offset, "error": error}
    headers["place"] = place  # unlike the offset, it tells a remade topic from the old one
    if (key, value) != (record.key, record.value):
        headers["truncated"] = "true"
    return Message(key, value, [(name, str(text).encode()) for name, text in headers.items()], partition=0)
