import time

import pytest

from tests.faults import data_loss, faults
from tests.faults.data_loss import losing_the_end, send_to_first_partition
from tests.faults.rig import start


def comments(*ids):
    return [{"id": id_, "photo": id_, "text": "Great light"} for id_ in ids]


def deletions(*ids):
    return [{"id": id_, "deleted": True} for id_ in ids]


def test_evicted_keys_are_noticed_after_a_restart_and_rebuilt(rig):
    start(rig)
    rig.publish("comments", comments(*map(str, range(500))))
    rig.check()
    data_loss.evict_keys_and_restart_redis(rig)
    rig.check()


def test_any_one_lost_key_is_noticed_and_a_users_own_keys_stay(rig):
    start(rig)
    rig.redis.set(f"{rig.prefix}:mine", "kept")
    for lost in "_totals:once-0", "_meta":
        with data_loss.no_workers(rig):
            assert rig.redis.delete(f"{rig.prefix}:{lost}")
        rig.wait_for(lambda: "took over updates" in rig.logs().rpartition(".log:")[2])
        rig.check()
    assert rig.logs().count("Redis has lost keys, at least 1:") == 1
    assert rig.redis.get(f"{rig.prefix}:mine") == "kept"


def test_what_only_redis_holds_is_not_thrown_away_for_a_lost_key(rig):
    worker = start(rig)
    faults.expire_unread_offsets(rig)
    worker.stop()
    rig.redis.delete(f"{rig.prefix}:_totals:once-0")
    assert "restore Redis from a backup" in rig.opinery("worker", status=1).stderr
    assert rig.redis.exists(f"{rig.prefix}:photo:once-0")


@pytest.mark.parametrize("grows_again_unseen", [False, True])
def test_after_a_partition_loses_its_end_new_events_beat_the_lost_ones(rig, grows_again_unseen):
    worker = start(rig)
    send_to_first_partition(rig, comments("stays-deleted"))
    clock = 0 if grows_again_unseen else 60_000  # a message at an offset that is surely new needs no clock
    with losing_the_end(rig, "comments", 0):
        lost = [*comments("a", "b", "c", "deleted-later"), *deletions("stays-deleted")]
        send_to_first_partition(rig, lost, timestamp=int(time.time() * 1000) + clock)
        rig.settle()
        if grows_again_unseen:
            worker.stop()
    if not grows_again_unseen:
        faults.wait_for_report(rig, "they still count")
    send_to_first_partition(rig, [*deletions("deleted-later"), *comments(*"defghi")])
    if grows_again_unseen:
        rig.add_worker()
        faults.wait_for_report(rig, "they still count")
    rig.assert_equals_batch()


def test_a_key_that_format_1_lost_is_noticed_in_the_migration(rig):
    start(rig)
    for lost in [], [f"{rig.prefix}:_thread:once-0"]:
        with data_loss.no_workers(rig):
            rig.redis.hdel(f"{rig.prefix}:_meta", "rules", "keys", "catalog", "counted")
            rig.redis.unlink("nothing", *lost)
        rig.check()
        assert rig.logs().count("Redis has lost keys") == len(lost)
