import json
import random
from datetime import UTC, datetime

import pytest

from opinery.analysis import batch
from opinery.analysis.analyzer import Analyzer, isolating_failures
from opinery.base.errors import BadEvent
from opinery.base.events import Comment, Deletion, Review, Visibility, decode
from opinery.model.folder import Model
from opinery.questions.memory import MemoryTotals
from opinery.questions.rankings import TopResources
from tests.support.histories import untidy


def comment(id_, text="A great shot", year=None, **fields):
    return Comment(id_, "p", text, time=year and datetime(year, 1, 1, tzinfo=UTC), **fields)


def counted(analyzer, *events):
    return [result.id for result in batch.each_comment(analyzer, events) if not result.skipped]


def test_only_an_authors_earliest_comment_counts_and_then_the_next(analyzer):
    years = {"untimed": None, "late": 2021, "tie-b": 1960, "tie-a": 1960}
    events = [comment(id_, year=year, author="a") for id_, year in years.items()]
    events.append(comment("skipped", "<br>", 1950, author="a"))
    for first in "tie-a", "tie-b", "late", "untimed":
        assert counted(analyzer, *events) == [first]
        events.append(Deletion(first))


def test_each_skipped_comment_has_its_reason_and_no_score(analyzer):
    results = batch.each_comment(
        analyzer,
        [
            comment("1", author="a", owner="a"),
            comment("2", "Das ist ein sehr schönes Foto von der Brücke"),
            comment("3", ""),
            comment("4", author="b"),
            comment("5", author="b"),
        ],
    )
    assert [result.skipped for result in results] == [
        "by the owner",
        "not English",
        "empty",
        None,
        "repeat by the author",
    ]
    assert [result.po > 0 for result in results] == [False, False, False, True, False]


def test_a_photo_has_a_row_while_named_and_not_hidden(analyzer):
    def counts(*events, region=""):
        return [row.comments for row in batch.photo_rows(analyzer, events, region)]

    assert counts(comment("1", "")) == [0]
    assert counts(comment("1"), Deletion("1")) == []
    assert counts(Visibility("p", True), comment("1")) == []
    assert counts(Visibility("p", True), comment("1"), Visibility("p", False)) == [1]
    assert counts(comment("1", region="north"), comment("2"), region="north") == [1]


def test_a_photos_row_leaves_out_its_owner_and_an_authors_repeats(analyzer):
    first = comment("1", author="a", owner="o")
    others = comment("2", author="a", owner="o"), comment("3", author="o", owner="o")
    assert batch.photo_rows(analyzer, [first, *others]) == batch.photo_rows(analyzer, [first])


def test_a_review_counts_once_for_a_resource_and_is_replaced_by_its_id(analyzer):
    twice = "It uses a lot of ink. It uses too much ink."
    events = [Review("1", "printer", "It uses a lot of paper."), Review("1", "printer", twice)]
    (row,) = MemoryTotals.of_reviews(analyzer, events).ask(TopResources())
    assert (row.term, row.rank, row.mentions, row.praise, row.complaints) == ("ink", 1, 2, 0, 1)


def test_an_event_that_breaks_the_analysis_fails_alone():
    results = isolating_failures(
        Analyzer(Model.shipped()), lambda _, numbers: [12 // number for number in numbers], [1, 2, 0, 3, 0]
    )
    assert [None if isinstance(result, BadEvent) else result for result in results] == [12, 6, None, 4, None]


def test_running_out_of_memory_is_no_events_fault():
    def analyse(*_):
        raise MemoryError

    with pytest.raises(MemoryError):
        isolating_failures(Analyzer(Model.shipped()), analyse, [1])


def test_several_processes_give_the_same_results(monkeypatch):
    monkeypatch.setattr("opinery.analysis.analyzer._BATCH_CHARACTERS", 2000)
    events = [decode("comments", json.dumps(event).encode()) for event in untidy("comments", random.Random(1))]
    alone, helped = Analyzer(Model.shipped()), Analyzer(Model.shipped(), processes=3)
    assert batch.photo_rows(helped, events) == batch.photo_rows(alone, events)
    assert batch.each_comment(helped, events) == batch.each_comment(alone, events)
