"""Plays rounds of faults. Each round ends with a comparison, so that no later rebuild can hide what it did."""

import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

from tests.faults import faults
from tests.faults.traps import REPLIES, STEPS

# These go first in their round and alone: after the others, a rebuild would mend what they had broken.
REBUILDS = [
    faults.empty_redis,
    faults.restore_redis,
    partial(faults.after_rescore, faults.empty_redis),
    partial(faults.after_rescore, faults.restore_redis),
    faults.remake_scores_topic,
]
# Once Kafka has lost events, Redis can't be rebuilt, so these end a deployment's rounds.
LOSSES = [faults.remake_input_topic, faults.expire_unread_offsets]
WORKERS = [
    *(partial(fault, step) for fault in (faults.kill_at, faults.freeze_at) for step in STEPS),
    *[faults.kill_worker, faults.freeze_worker, faults.join_and_leave] * 2,
]
LOST_REPLIES = [partial(faults.lose_reply, reply) for reply in REPLIES]
REDIS = [faults.kill_redis, faults.exhaust_redis, faults.freeze_redis]
KAFKA = [
    faults.freeze_kafka,
    faults.abandon_transaction,
    *[faults.restart_kafka, faults.kill_kafka] * 2,
    *[faults.add_partition, faults.abort_transaction, faults.hold_transaction_open] * 2,
]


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
    """For ever, the rounds of one deployment after another. Every fault has its turn before any has a second."""
    workers, replies, redis, kafka = (_dealt(rng, each) for each in (WORKERS, LOST_REPLIES, REDIS, KAFKA))
    while True:
        timed = [faults.kill_worker_and_time_the_handover] * 2
        rebuilds = [*REBUILDS, *timed]
        firsts = [*rng.sample(rebuilds, len(rebuilds)), *rng.sample(LOSSES, len(LOSSES))]
        yield [
            Round(first, list(dict.fromkeys(map(next, [workers, workers, redis, kafka, *[replies] * 3]))))
            for first in firsts
        ]


def play(rig, rounds, workers=3):
    """Yields each round once it has passed."""
    for _ in range(workers):
        rig.add_worker()
    with rig.traffic(), ThreadPoolExecutor(16) as pool:
        rig.wait_for_workers()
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
