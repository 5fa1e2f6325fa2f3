"""A fault that is not the events' ends the worker, and costs no event."""

import pytest

from opinery.analysis.analyzer import FAILURES_ALLOWED
from opinery.model.folder import RULES
from tests.support.comments import comment
from tests.support.deployment import wait_for

BREAKS = """
from pathlib import Path
from opinery.analysis.analyzer import Analyzer
analyse = Analyzer.comments
def broken_on_purpose(self, comments):
    if Path({switch!r}).exists() and any({word!r} in each.text for each in comments):
        raise KeyError(comments)
    return analyse(self, comments)
Analyzer.comments = broken_on_purpose
"""
HAS_LATER_RULES = "from opinery.model import folder; folder.RULES += 1"


@pytest.mark.parametrize(
    ("word", "new_events"), [("", 1), ("great", 40), ("great", 0)], ids=["on any text", "on many", "in a rescore"]
)
def test_a_broken_analysis_ends_the_worker_with_a_traceback(deployment, tmp_path, word, new_events):
    switch = tmp_path / "broken"
    worker = deployment.start_worker(patch=BREAKS.format(switch=str(switch), word=word))
    deployment.publish("comments", [comment("old")])
    deployment.settle()
    switch.touch()
    if new_events:
        events = [comment(str(number)) | {"text": f"A great shot {number}"} for number in range(new_events)]
        deployment.publish("comments", events, partitioner="consistent", linger_ms=200)
    else:
        deployment.opinery_in_background("rescore", "--execute")
    assert wait_for(worker.poll) == 1
    assert "in broken_on_purpose" in deployment.logs()
    assert "great" not in deployment.logs()
    # Many events may arrive in small batches, and the first few failures could be their own fault.
    assert deployment.rows("status")[0]["dead_letters"] <= (FAILURES_ALLOWED if new_events > 1 else 0)
    assert [row["photo"] for row in deployment.rows("top", "photos")] == ["of-old"]


def test_failures_that_come_one_at_a_time_end_the_worker_too(deployment, tmp_path):
    worker = deployment.start_worker(patch=BREAKS.format(switch=str(tmp_path), word="great"))
    for number in range(FAILURES_ALLOWED + 1):
        deployment.publish("comments", [comment(str(number)) | {"text": f"A great shot {number}"}])
        wait_for(lambda sent=number: worker.poll() or deployment.logs().count("dead letters") > sent)
    assert wait_for(worker.poll) == 1
    assert deployment.rows("status")[0]["dead_letters"] == FAILURES_ALLOWED


def test_a_worker_with_later_rules_shuts_out_the_others(deployment):
    old = deployment.start_worker()
    deployment.publish("comments", [comment("a")])
    deployment.settle()
    deployment.start_worker(patch=HAS_LATER_RULES)
    assert wait_for(old.poll) == 1
    assert f"has moved to rules {RULES + 1}" in deployment.logs()


def test_a_stray_record_in_the_model_topic_is_passed_over(deployment):
    deployment.start_worker()
    strays = [{"value": "no key"}, {"key": "no value"}, {"key": "choice/1"}, {"key": "journal/1", "value": "{"}]
    deployment.send("model", [*strays, {"key": "source/1", "value": "[]"}])
    deployment.publish("comments", [comment("a")])
    deployment.assert_equals_batch()
