"""A few rounds of what `make faults` plays at length."""

from functools import partial

from tests.faults import faults
from tests.faults.rounds import LOST_REPLIES, Round, play

ROUNDS = [
    Round(
        faults.empty_redis,
        [partial(faults.kill_at, "applied"), partial(faults.freeze_at, "scores-stored"), faults.abort_transaction],
    ),
    Round(
        partial(faults.after_rescore, faults.restore_redis),
        [faults.exhaust_redis, faults.add_partition, faults.hold_transaction_open, *LOST_REPLIES],
    ),
    Round(faults.expire_unread_offsets, [faults.kill_kafka, faults.kill_redis]),
    Round(faults.remake_input_topic, [faults.join_and_leave]),
]


def test_the_stream_equals_the_batch_after_each_round_of_faults(rig):
    assert list(play(rig, ROUNDS, workers=2)) == ROUNDS
