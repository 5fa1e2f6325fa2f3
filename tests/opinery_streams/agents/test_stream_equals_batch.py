import json
import random

import pytest

from opinery.model.folder import METHODS
from tests.support.deployment import shipped_analyzer, wait_for
from tests.support.histories import untidy


@pytest.mark.parametrize("method", METHODS)
def test_two_workers_end_with_the_batch_answer_whatever_the_history(deployment, method):
    rng = random.Random(1)
    for _ in range(2):
        deployment.start_worker("--method", method)
    wait_for(lambda: deployment.redis.zcard(f"{deployment.prefix}:_workers") == 2)
    for compression in "none", "gzip", "snappy", "lz4", "zstd":
        for kind in "reviews", "comments":
            deployment.publish(kind, untidy(kind, rng, size=200), compression_type=compression)
        deployment.settle()
    deployment.assert_equals_batch(shipped_analyzer(method))


def test_the_partition_with_the_latest_timestamp_decides_and_its_last_offset_wins(deployment):
    def version(id_, photo, partition, timestamp):
        event = {"id": id_, "photo": photo, "text": "Nice shot"} if photo else {"id": id_, "deleted": True}
        return {
            "value": json.dumps(event),
            "partition": partition,
            "timestamp": 1_700_000_000_000 + timestamp,
        }

    deployment.start_worker()
    for message in [
        version("a", "a-loses", 0, 30),
        version("a", "a-loses-too", 1, 20),
        version("a", "a-wins", 0, 10),
        version("tie", "tie-wins", 2, 5),
        version("tie", "tie-loses", 1, 5),
        version("early-deletion", None, 0, 9),
        version("early-deletion", "stays-deleted", 1, 8),
    ]:
        deployment.send("comments", [message])
        deployment.settle()
    assert set(deployment.redis.zrange(f"{deployment.prefix}:photos:po", 0, -1)) == {"a-wins", "tie-wins"}


def test_messages_without_ids_count_apart_and_a_null_message_deletes_its_key(deployment):
    deployment.start_worker()
    nice = {"value": json.dumps({"photo": 7, "text": "Nice!"}), "partition": 0}
    named = {"value": json.dumps({"id": 12, "photo": 7, "text": "Nice!"}), "partition": 0}
    deployment.send("comments", [nice, nice, nice, named, {"key": "12", "value": None, "partition": 0}])
    deployment.settle()
    assert deployment.redis.hget(f"{deployment.prefix}:photo:7", "comments") == "3"

    deployment.opinery("delete", "comments", "@0:1")
    deployment.settle()
    assert deployment.redis.hget(f"{deployment.prefix}:photo:7", "comments") == "2"


def test_an_emptied_redis_is_rebuilt_with_the_same_model_and_higher_versions(deployment):
    worker = deployment.start_worker("--method", "paper")
    for kind in "reviews", "comments":
        deployment.publish(kind, untidy(kind, random.Random(2), size=200))
    deployment.settle()
    for restart in False, True:
        if restart:
            assert worker.stop() == 0
        deployment.redis.delete(*deployment.redis.keys(f"{deployment.prefix}:*"))
        if restart:
            deployment.start_worker()
        deployment.assert_equals_batch(shipped_analyzer("paper"))


def test_a_killed_worker_loses_nothing_and_counts_nothing_twice(deployment):
    rng = random.Random(3)
    worker = deployment.start_worker()
    deployment.publish("comments", untidy("comments", rng, size=6000, ids=4000))
    wait_for(lambda: deployment.redis.exists(f"{deployment.prefix}:_comments"))
    worker.kill()
    deployment.start_worker()
    deployment.assert_equals_batch()


def test_bad_events_become_dead_letters_and_their_neighbours_count(deployment):
    deployment.start_worker()
    bad = {
        b"\xff\xfe": "not a JSON object",
        b"": "empty",
        b'{"photo": "p", "text": 5}': '"text" must be a string',
        json.dumps({"photo": "p", "text": "x" * 1_020_000}).encode(): "the limit is 100,000",
    }
    good = {"id": "1", "photo": "p", "text": "A great shot."}
    deployment.publish("comments", [good])
    messages = [{"key": b"k", "value": value, "partition": 1} for value in bad]
    deployment.send("comments", messages, message_max_bytes=2_000_000)
    deployment.assert_equals_batch()

    letters = deployment.read("dead-letters")
    assert len(letters) == len(bad) == deployment.rows("status")[0]["dead_letters"]
    for letter, (value, cause) in zip(letters, bad.items(), strict=True):
        headers = {name: text.decode() for name, text in letter.headers()}
        assert (letter.key(), letter.value()) == (b"k", value[:1_000_000])
        assert (headers["topic"], headers["partition"]) == (f"{deployment.prefix}.comments", "1")
        assert cause in headers["error"]
        assert ("truncated" in headers) == (len(value) > 1_000_000)


def test_names_from_events_cannot_make_keys_collide(deployment):
    deployment.start_worker()
    names = ["a", "a:b", "b", ":", "_meta", "*", "quality", "a\tb", "é\n"]
    comments = [{"photo": photo, "region": region, "text": "Great light"} for photo in names for region in names]
    deployment.publish("comments", [event | {"id": str(n)} for n, event in enumerate(comments)])
    reviews = [{"id": name, "domain": name, "product": name, "text": "It uses a lot of ink."} for name in names]
    deployment.publish("reviews", reviews)
    deployment.assert_equals_batch()
