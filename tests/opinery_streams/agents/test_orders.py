"""Opinery's own orders beat what was sent before them, and lose to what is sent later."""

import json
import time

from tests.support import compaction
from tests.support.comments import MAPPING, comment


def test_an_order_wins_in_any_partition_and_topic_whatever_the_clocks(deployment, tmp_path):
    def send_ahead(topic, events, partitions):
        ahead = int(time.time() * 1000) + 120_000
        deployment.history["comments"] += events
        messages = [
            {"value": json.dumps(event), "partition": number % partitions, "timestamp": ahead}
            for number, event in enumerate(events)
        ]
        deployment.send(topic, messages)

    compaction.create(deployment, "shop", {})
    sources = tmp_path / "sources.toml"
    sources.write_text(MAPPING.format(topic=deployment.settings.topic("shop")))
    deployment.start_worker("--sources", str(sources))
    ids = [f"c{number}" for number in range(12)]
    send_ahead("comments", [*map(comment, ids[:9]), comment("shown"), *[{"show_photo": "of-shown"}] * 3], 3)
    send_ahead("shop", list(map(comment, ids[9:])), 1)
    deployment.assert_equals_batch()

    deployment.opinery("delete", "comments", *ids)
    deployment.opinery("hide", "of-shown")
    deployment.history["comments"] += [*({"id": id_, "deleted": True} for id_ in ids), {"hide_photo": "of-shown"}]
    deployment.publish("comments", [comment(id_, "again") for id_ in ids[::2]], partitioner="murmur2")
    deployment.assert_equals_batch()
    deployment.rebuild()
    assert [(row["photo"], row["comments"]) for row in deployment.rows("top", "photos")] == [("again", 6)]


def test_status_says_when_ids_restart_on_each_photo(deployment):
    deployment.start_worker()
    deployment.publish("comments", [comment(str(number), photo) for photo in "pqr" for number in range(5)])
    deployment.publish("reviews", [{"id": "1", "domain": "car", "product": "A", "text": text} for text in "ab"])
    (status,) = deployment.rows("status", "--wait")
    assert sorted(topic["moved"] for topic in status["fields"]) == [0, 10]
    (warning,) = status["warnings"]
    assert "10 of 15 events replaced one with the same id on another photo" in warning
