"""Floors under the default model's accuracy on tests/data. Raise them when it gets better."""

from pathlib import Path

from opinery.learning.labels import LabelledSentence, read_labelled
from tests.support.command import rows

DATA = Path(__file__).parent / "data"


def test_usages():
    [usages] = rows("evaluate", "sentences", DATA / "usages.jsonl")
    assert usages["precision"] >= 0.88
    assert usages["recall"] >= 0.80
    assert usages["f1"] >= 0.84


def test_aspects():
    f1 = {row["measure"]: row["f1"] for row in rows("evaluate", "sentences", DATA / "aspects.jsonl")}
    assert f1["aspects by head word"] >= 0.85
    assert f1["aspects by exact span"] >= 0.80


def test_signs():
    f1 = {row["measure"]: row["f1"] for row in rows("evaluate", "signs", DATA / "signs.jsonl")}
    assert f1["po"] >= 0.93
    assert f1["gs"] >= 0.93


def test_each_labelled_aspect_spans_its_term():
    sentences = read_labelled(LabelledSentence, (DATA / "aspects.jsonl").read_text(encoding="utf-8")).values()
    assert {row.text[label.start : label.end] == label.term for row in sentences for label in row.aspects} == {True}
