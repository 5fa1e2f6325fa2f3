"""What we rely on in Faust beyond its public interface. If a release changes one of these, its test fails."""

import inspect

import faust
import pytest
from faust.transport import consumer as generic
from faust.transport.drivers import aiokafka as driver
from faust.types import TP
from faust.types.tuples import ConsumerMessage
from mode.threads import ServiceThread

from opinery_streams.agents.consumer import BundleConsumer, BundleTransport, _Thread
from tests.support.contracts import assert_overrides, case_id


@pytest.mark.parametrize(
    ("ours", "name", "caller"),
    [
        (BundleTransport, "create_consumer", faust.App),
        (_Thread, "_create_worker_consumer", driver.AIOKafkaConsumerThread),
        (BundleConsumer, "_new_consumer_thread", generic.ThreadDelegateConsumer),
        (BundleConsumer, "seek_to_committed", generic.Consumer),
        (BundleConsumer, "_add_gap", generic.Consumer),
        (BundleConsumer, "verify_event_path", generic.Consumer),
    ],
    ids=case_id,
)
def test_it_calls_our_override(ours, name, caller):
    assert_overrides(ours, name, caller)


def test_it_takes_its_messages_from_getmany():
    assert "self.getmany" in inspect.getsource(generic.Consumer._drain_messages)
    assert inspect.isasyncgenfunction(generic.Consumer.getmany)


@pytest.mark.parametrize(
    ("owner", "name"),
    [
        (generic.ThreadDelegateConsumer, "_thread"),
        (generic.Consumer, "flow_active"),
        (driver.AIOKafkaConsumerThread, "_consumer"),
        (ServiceThread, "thread_loop"),
        (faust.App, "rebalancing"),
        (faust.App, "rebalancing_count"),
    ],
    ids=case_id,
)
def test_it_keeps_the_attribute_current(owner, name):
    source = inspect.getsource(owner)
    assert f"self.{name} = " in source or f"self.{name} += " in source


def test_it_notes_each_generation_of_the_group():
    assert ".consumer_generation_id = " in inspect.getsource(driver)


def test_its_thread_hands_out_the_consumer_that_it_starts():
    thread = object.__new__(driver.AIOKafkaConsumerThread)
    thread._consumer = consumer = object()
    assert thread._ensure_consumer() is consumer
    assert "self._consumer.start()" in inspect.getsource(driver.AIOKafkaConsumerThread.on_start)


def test_a_message_takes_its_arguments_in_our_order_and_leaves_headers_alone():
    headers, partition = {"bundle": object()}, TP("topic", 1)
    message = ConsumerMessage(*partition, 7, 0, 0, headers, None, None, None, 0, 0, partition, generation_id=3)
    assert (message.tp, message.offset, message.generation_id) == (partition, 7, 3)
    assert message.headers is headers
