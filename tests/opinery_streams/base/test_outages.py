import pytest
from aiokafka import errors as kafka
from redis import exceptions as redis

from opinery_streams.base.outages import is_outage


@pytest.mark.parametrize(
    "error",
    [
        kafka.ProducerFenced(),
        kafka.UnknownProducerId(),
        kafka.BrokerNotAvailableError(),
        kafka.UnknownMemberIdError(),
        kafka.KafkaError("Unable to get cluster metadata over all known brokers"),
        redis.BusyLoadingError(),
        redis.NoScriptError(),
    ],
    ids=repr,
)
def test_what_a_later_attempt_can_get_past_is_an_outage(error):
    assert is_outage(error)


@pytest.mark.parametrize(
    "error",
    [
        kafka.TopicAuthorizationFailedError(),
        kafka.MessageSizeTooLargeError(),
        kafka.KafkaError("Unexpected error during coordination"),
        redis.ResponseError("WRONGTYPE"),
        KeyError(),
    ],
    ids=repr,
)
def test_what_waiting_cannot_mend_is_not(error):
    assert not is_outage(error)
