"""Plays rounds of faults. Each round ends with a comparison, so that no later rebuild can hide what it did."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import cycle
from typing import NamedTuple

from opinery_streams.local.stack import Stack
from tests.faults import broker_faults, data_loss, faults
from tests.faults.redis_failover import FAILOVERS, with_redis_pair
from tests.faults.traps import REPLIES, STEPS
from tests.support.three_brokers import ThreeBrokers

# These go first in their round and alone: after the others, a rebuild would mend what they had broken.
REBUILDS = [
    faults.empty_redis,
    faults.restore_redis,
    partial(faults.after_rescore, faults.empty_redis),
    partial(faults.after_rescore, faults.restore_redis),
    faults.remake_scores_topic,
    data_loss.evict_keys,
    data_loss.evict_keys_and_restart_redis,
]
# After these, a rebuild would read fewer events than the rig counts, so they follow the rebuilds.
COMPACTIONS = [data_loss.expire_tombstones]
# Once Kafka has lost events, Redis can't be rebuilt, so these end a deployment's rounds.
LOSSES = [faults.remake_input_topic, faults.expire_unread_offsets]
WORKERS = [
    *(partial(fault, step) for fault in (faults.kill_at, faults.freeze_at) for step in STEPS),
    *[faults.kill_worker, faults.freeze_worker, faults.join_and_leave] * 2,
]
LOST_REPLIES = [partial(faults.lose_reply, reply) for reply in REPLIES]
REDIS = [faults.kill_redis, faults.exhaust_redis, faults.freeze_redis]
TOPICS = [faults.add_partition, faults.abort_transaction, faults.hold_transaction_open, faults.abandon_transaction]
ONE_BROKER = [faults.freeze_kafka, *[faults.restart_kafka, faults.kill_kafka] * 2]
THREE_BROKERS = [
    *(broker_faults.kill_broker, broker_faults.restart_broker, broker_faults.freeze_broker),
    *(broker_faults.stop_two_brokers, broker_faults.kill_controller),
    *(broker_faults.change_addresses, broker_faults.swap_addresses),
]


class Servers(NamedTuple):
    """What a deployment runs on."""

    three_brokers: bool
    redis_replica: bool

    def __str__(self):
        return f"{'three brokers' if self.three_brokers else 'one broker'}, Redis " + (
            "with a replica" if self.redis_replica else "alone"
        )

    @contextmanager
    def running(self, folder):
        with ExitStack() as held:
            stack = held.enter_context((ThreeBrokers if self.three_brokers else Stack)(folder))
            if self.three_brokers:
                stack.start_kafka()
            yield held.enter_context(with_redis_pair(stack, folder / "pair")) if self.redis_replica else stack


SERVERS = [Servers(True, True), Servers(False, False), Servers(True, False), Servers(False, True)]


class Round(NamedTuple):
    first: object
    together: list

    @property
    def faults(self):
        return [self.first, *self.together]


def name_of(fault):
    if isinstance(fault, partial):
        return f"{fault.func.__name__}({name_of(*fault.args)})"
    return getattr(fault, "__name__", fault)


def deployments(rng):
    """For ever, one deployment after another: its servers and its rounds. A list's faults take turns."""
    workers, replies = _dealt(rng, WORKERS), _dealt(rng, LOST_REPLIES)
    lone_redis, redis_pair = _dealt(rng, REDIS), _dealt(rng, REDIS + FAILOVERS * 2)
    one_broker, three_brokers = _dealt(rng, ONE_BROKER + TOPICS * 2), _dealt(rng, THREE_BROKERS + TOPICS)
    for servers in cycle(SERVERS):
        redis = redis_pair if servers.redis_replica else lone_redis
        kafka = three_brokers if servers.three_brokers else one_broker
        timed = [faults.kill_worker_and_time_the_handover] * 2
        rebuilds = [*REBUILDS, *timed]
        firsts = [*rng.sample(rebuilds, len(rebuilds)), *COMPACTIONS, *rng.sample(LOSSES, len(LOSSES))]
        rounds = [
            Round(first, list(dict.fromkeys(map(next, [workers, workers, redis, kafka, *[replies] * 3]))))
            for first in firsts
        ]
        yield servers, rounds


def play(rig, rounds, workers=3):
    """Yields each round once it has passed."""
    for _ in range(workers):
        rig.add_worker()
    with rig.traffic(), ThreadPoolExecutor(16) as pool:
        rig.wait_for_workers()
        rig.tick()
        rig.check()  # so that the first fault has something to destroy
        faults.take_snapshot(rig)
        for each in rounds:
            each.first(rig)
            if rig.rng.random() < 0.5:
                faults.take_snapshot(rig)
            delays = [rig.rng.uniform(0, 2) for _ in each.together]
            list(pool.map(partial(_strike, rig), each.together, delays))
            rig.check()
            yield each


def _strike(rig, fault, delay):
    time.sleep(delay)
    fault(rig)


def _dealt(rng, cards):
    while True:
        yield from rng.sample(cards, len(cards))
