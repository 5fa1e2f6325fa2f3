import json

BREAKS_ON_A_WORD = """
from opinery.photos.pipeline import CommentPipeline as Rules
read = Rules.read
def faulty(self, texts):
    if any("poison" in text for text in texts):
        raise KeyError(texts)
    return read(self, texts)
Rules.read = faulty
"""


def comment(id_, text="A great shot"):
    return {"id": id_, "photo": id_, "text": text}


def test_an_event_that_breaks_the_analysis_is_replayed_without_undoing_later_events(deployment):
    worker = deployment.start_worker(patch=BREAKS_ON_A_WORD)
    poisoned = [comment(id_, "Awful poison shot") for id_ in ("kept", "edited", "deleted")]
    deployment.publish("comments", [comment("good"), *poisoned, comment("edited"), {"id": "deleted", "deleted": True}])
    deployment.send("comments", [{"value": b"\xff"}, {"value": b'{"x":' + b"[" * 100_000}])
    deployment.settle()
    assert {row["photo"] for row in deployment.rows("top", "photos")} == {"good", "edited"}
    letters = deployment.rows("dead-letters", "list")
    assert sorted(letter["error"][:23] for letter in letters) == [
        "the JSON is nested too ",
        *["the analysis failed wit"] * 3,
        "the message is not a JS",
    ]
    assert "\\xff" in [letter["value"] for letter in letters]
    assert "poison" not in deployment.logs()

    worker.stop()
    deployment.start_worker()
    assert "Read 5 again: 3 now count, and 2 are still" in deployment.opinery("dead-letters", "replay").stderr
    deployment.assert_equals_batch()
    assert deployment.rows("status")[0]["fields"][0]["events"] == 5

    deployment.redis.delete(*deployment.redis.keys(f"{deployment.prefix}:*"))
    deployment.settle()
    assert len(deployment.rows("dead-letters", "list")) == 2


def test_a_flood_of_bad_messages_does_not_stall_good_ones(deployment):
    deployment.start_worker()
    deployment.send("comments", [{"value": json.dumps({"photo": n})} for n in range(50_000)])
    deployment.publish("comments", [comment("good")])
    deployment.assert_equals_batch()
    assert deployment.rows("status")[0]["dead_letters"] == 50_000
