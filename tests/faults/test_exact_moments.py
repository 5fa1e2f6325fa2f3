"""Faults that do harm only at one moment, which a random run seldom hits."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from opinery_streams.operations.waiting import wait_until_settled
from tests.faults import faults, traps
from tests.faults.rig import PATIENCE_SECONDS, start

MAY_NOT_CREATE_TOPICS = """
from types import SimpleNamespace
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.errors import TopicAuthorizationFailedError
async def refuse(self, topics):
    return SimpleNamespace(topic_errors=[(each.name, TopicAuthorizationFailedError.errno) for each in topics])
AIOKafkaAdminClient.create_topics = refuse
"""
FREEZES_BEFORE_JOINING = """
import os, signal
from opinery_streams.agents.app import App
start = App.start
async def frozen_first(self):
    print("frozen", flush=True)
    os.kill(os.getpid(), signal.SIGSTOP)
    await start(self)
App.start = frozen_first
"""
FREEZES_WHILE_RESUMING = """
import os, signal
from opinery_streams.agents import feed
read_positions = feed.read_positions
async def frozen_first(store):
    feed.read_positions = read_positions
    print("frozen", flush=True)
    os.kill(os.getpid(), signal.SIGSTOP)
    return await read_positions(store)
feed.read_positions = frozen_first
"""


def test_a_remade_scores_topic_is_filled_again_with_no_new_event(rig):
    start(rig)
    faults.remake_scores_topic(rig)
    rig.check()


def test_a_running_worker_gives_a_remade_model_topic_its_model(rig):
    start(rig)
    faults.after_rescore(partial(faults.remake_topic, name="model"), rig)
    rig.wait_for(lambda: rig.read("model"))
    faults.empty_redis(rig)
    rig.check()


def test_a_worker_waits_for_a_deleted_topic_that_it_may_not_create(rig):
    start(rig, MAY_NOT_CREATE_TOPICS)
    faults.delete_topic(rig, "comments")
    rig.wait_for(lambda: rig.logs().count("comments is missing") > 2)
    rig.create_topics()
    rig.connect()
    rig.tick()
    rig.check()


def test_a_worker_waits_for_a_kafka_that_goes_just_before_it_joins(rig):
    worker = rig.add_worker(FREEZES_BEFORE_JOINING)
    rig.wait_for(lambda: "frozen" in rig.logs())
    rig.stack.kafka.stop()
    faults.wake(worker)
    rig.wait_for(lambda: "consumer: KafkaConnectionError" in rig.logs())
    rig.stack.kafka.start()
    rig.tick()
    rig.check()


def test_a_worker_that_slept_through_a_remaking_does_not_take_the_old_topic_for_a_third(rig):
    sleeper = rig.add_worker(FREEZES_WHILE_RESUMING)
    rig.wait_for(lambda: "frozen" in rig.logs())
    for kind in "reviews", "comments":
        faults.delete_topic(rig, kind)
    rig.create_topics()
    rig.connect()
    other = start(rig)
    other.stop()
    faults.wake(sleeper)
    rig.tick()
    assert rig.check().warnings == []


def test_marks_stay_if_redis_goes_back_to_before_their_scores_were_stored(rig):
    """As when a replica takes over behind a proxy: it has the lease and the marks, but not the last write."""
    worker = start(rig)
    for step in "scores-derived", "scores-committed":
        traps.arm(rig.traps, step, "freeze")
    rig.publish("comments", [{"id": "late", "photo": "late", "text": "Great light"}])
    rig.wait_for(lambda: traps.caught(rig.traps, "scores-derived", "freeze"))
    replica = {key: rig.redis.dump(key) for key in rig.redis.keys(f"{rig.prefix}:*") if not key.endswith(":lease")}
    faults.wake(worker)
    rig.wait_for(lambda: traps.caught(rig.traps, "scores-committed", "freeze"))
    rig.redis.delete(f"{rig.prefix}:photo:late")
    for key, dumped in replica.items():
        rig.redis.restore(key, 0, dumped, replace=True)
    faults.wake(worker)
    rig.check()


def test_a_loss_is_logged_even_if_the_reply_to_its_write_is_lost(rig):
    start(rig)
    traps.arm(rig.traps, "redis-events", "lose")
    faults.expire_unread_offsets(rig)
    assert traps.caught(rig.traps, "redis-events", "lose")
    rig.check()


def test_waiting_ends_when_the_events_waited_for_go_with_their_topic(rig):
    start(rig).stop()
    rig.publish("comments", [{"id": "lost", "photo": "lost", "text": "Great light"}])
    lags = []

    async def wait(cluster, store):
        async with asyncio.timeout(PATIENCE_SECONDS):
            await wait_until_settled(cluster, store, lags.append)

    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(rig.run, wait)
        rig.wait_for(lambda: lags)
        faults.delete_topic(rig, "comments")
        waiting.result()
    assert (lags[0], lags[-1]) == (1, 0)
