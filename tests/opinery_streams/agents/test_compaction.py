"""Compacted input topics, with Kafka's real cleaner."""

import json

import pytest
from aiokafka.partitioner import murmur2

from opinery.base.errors import OpineryError
from opinery.base.events import Comment
from opinery_streams.kafka.compaction import require_safe_keys
from tests.support import compaction
from tests.support.comments import MAPPING, comment
from tests.support.compaction import AT_ONCE, NEVER, compact_until, configure, has_no_tombstone
from tests.support.deployment import wait_for


def send(deployment, event, partition=0, key=None, topic="comments"):
    deployment.history["comments"].append(event)
    message = {"key": key or event["id"], "value": json.dumps(event), "partition": partition}
    deployment.send(topic, [message])


def send_tombstone(deployment, id_, partition=0):
    deployment.history["comments"].append({"id": id_, "deleted": True})
    deployment.send("comments", [{"key": id_, "value": None, "partition": partition}])


def test_a_deletion_holds_though_its_tombstone_expires(deployment):
    worker = deployment.start_worker()
    for id_ in "kept", "deleted-unseen", "deleted-elsewhere":
        send(deployment, comment(id_))
    ours = (murmur2(b"deleted-twice") & 0x7FFFFFFF) % 3
    send(deployment, comment("deleted-twice"), partition=(ours + 1) % 3)
    deployment.opinery("delete", "comments", "deleted-twice")
    send_tombstone(deployment, "deleted-twice", partition=ours)
    configure(deployment, "comments", AT_ONCE)
    send_tombstone(deployment, "deleted-elsewhere", partition=1)  # as after partitions are added
    deployment.assert_equals_batch()

    worker.stop()
    send_tombstone(deployment, "deleted-unseen")
    compact_until(deployment, "comments", has_no_tombstone)
    assert {b"kept", b"deleted-elsewhere", b"deleted-twice", b"filler"} == {
        each.key() for each in deployment.read("comments")
    }
    deployment.start_worker()
    deployment.assert_equals_batch()
    deployment.rebuild()
    assert [row["photo"] for row in deployment.rows("top", "photos")] == ["of-kept"]


def test_rescore_drops_an_event_that_has_left_the_topic(deployment):
    deployment.start_worker()
    send(deployment, comment("kept"))
    deployment.send("comments", [{"key": "gone", "value": json.dumps(comment("gone")), "partition": 0}])
    deployment.send("comments", [{"key": "gone", "value": "a bad version", "partition": 0}])
    configure(deployment, "comments", AT_ONCE)
    compact_until(deployment, "comments", lambda found: [each.key() for each in found].count(b"gone") == 1)
    configure(deployment, "comments", NEVER)
    deployment.opinery("rescore", "--execute")
    assert [row["photo"] for row in deployment.rows("top", "photos")] == ["of-kept"]


def test_compaction_keeps_a_comment_and_an_order_that_have_one_number(deployment):
    deployment.start_worker()
    for number in "789":
        send(deployment, comment(f"on-{number}", photo=number))
    # Keyed by the photo, as other clients may do, both after the comment and before it.
    send(deployment, comment("7"))
    send(deployment, {"hide_photo": "7"}, key="7")
    send(deployment, {"hide_photo": "8"}, key="8")
    send(deployment, comment("8"))
    deployment.publish("comments", [comment("9")], partitioner="murmur2")
    deployment.opinery("hide", "9")
    deployment.history["comments"].append({"hide_photo": "9"})
    deployment.assert_equals_batch()

    configure(deployment, "comments", AT_ONCE)
    compact_until(deployment, "comments", lambda found: sum(each.key() in (b"7", b"8") for each in found) == 2)
    deployment.rebuild()
    assert sorted(row["photo"] for row in deployment.rows("top", "photos")) == ["of-7", "of-8", "of-9"]


def test_a_compacted_topic_that_is_keyed_by_photo_is_not_mapped(deployment, tmp_path):
    compaction.create(deployment, "shop", {"cleanup.policy": "compact"})
    for number in range(3):  # each key once, as compaction leaves them
        send(deployment, comment(f"c{number}", f"p{number}"), key=f"p{number}", topic="shop")
    sources = tmp_path / "sources.toml"
    sources.write_text(MAPPING.format(topic=deployment.settings.topic("shop")))
    assert "is compacted and is keyed by photo" in deployment.opinery("worker", "--sources", sources, status=1).stderr
    assert not any(each.key().startswith(b"source/") for each in deployment.read("model"))


@pytest.mark.parametrize("compacted_first", [True, False])
def test_a_worker_stops_when_compaction_would_destroy_events(deployment, compacted_first):
    worker = deployment.start_worker()
    send(deployment, comment("a"))
    deployment.settle()
    steps = [
        lambda: configure(deployment, "comments", {"cleanup.policy": "compact"}),
        lambda: deployment.send(
            "comments", [{"key": "x", "value": json.dumps(comment(id_)), "partition": 0} for id_ in "bc"]
        ),
    ]
    for step in steps if compacted_first else reversed(steps):
        step()
    wait_for(worker.poll)
    assert "different ids, or none, under one key" in deployment.logs()


def test_one_row_number_that_equals_its_photo_is_chance_but_many_are_not():
    def keyed(photos):
        return [(b'{"pk":%d}' % number, Comment(f"{number}a", str(photo), "")) for number, photo in enumerate(photos)]

    require_safe_keys("shop", keyed([0, 7, 7, 9]))
    with pytest.raises(OpineryError, match="is keyed by photo"):
        require_safe_keys("shop", keyed(range(4)))
