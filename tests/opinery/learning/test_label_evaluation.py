import json
from collections import namedtuple

import pytest

from opinery import OpineryError, Usage, read_comments
from opinery.learning.accuracy import Accuracy, Comparison, accuracy, macro_accuracy
from opinery.learning.label_evaluation import compare_aspects, compare_signs, compare_usages
from opinery.learning.labels import LabelledComment, LabelledSentence, read_labelled

Aspect = namedtuple("Aspect", "start end polarity implied", defaults=[False])


def labelled(*rows, row_type=LabelledSentence):
    return read_labelled(row_type, "\n".join(map(json.dumps, rows)))


def answering(*answers):
    return lambda texts: answers


def compared(*pairs):
    return [Comparison(1, "", set(wanted), set(found)) for wanted, found in pairs]


def test_accuracy_counts_every_answer():
    comparisons = compared(("ab", "a"), ("c", "d"), ("e", ""), ("", ""), ("f", "f"))
    assert accuracy("m", comparisons) == Accuracy("m", 5, 5, 3, 2, 0.666667, 0.4, 0.5)


def test_a_figure_with_nothing_to_divide_by_is_null():
    assert accuracy("m", compared(("a", ""))) == Accuracy("m", 1, 1, 0, 0, None, 0, 0)
    assert macro_accuracy("m", compared(("", ""))) == Accuracy("m", 1, 0, 0, 0, None, None, None)


def test_a_rare_class_weighs_as_much_as_a_common_one():
    assert macro_accuracy("m", compared("aa", "aa", "aa", "ba")) == Accuracy("m", 4, 4, 4, 3, 0.375, 0.5, 0.428571)


@pytest.mark.parametrize(
    ("label", "found", "counts"),
    [
        ({"resource": " Ink"}, [("ink", "praise"), ("ink", "praise")], (1, 1, 1)),
        ({"resource": "ink"}, [("ink", "complaint")], (1, 1, 0)),
        ({"resource": "ink"}, [("ink", "neutral")], (1, 0, 0)),
        ({"resource": "batteries"}, [("battery", "praise")], (1, 1, 1)),
        ({"resource": "money"}, [("buck", "praise")], (1, 1, 1)),
        ({"resource": "bucks"}, [("cash", "praise")], (1, 1, 1)),
        ({"resource": "ink", "unsure": True}, [], (0, 0, 0)),
        ({"resource": "ink", "unsure": True}, [("ink", "praise")], (0, 0, 0)),
        ({"resource": "ink", "unsure": True}, [("ink", "complaint")], (0, 1, 0)),
    ],
)
def test_usages_match_by_resource_and_polarity(label, found, counts):
    sentences = labelled({"text": "", "usages": [label | {"polarity": "praise"}]}, {"text": "", "aspects": []})
    read = answering([Usage(resource, polarity, "use", None, 0, 0) for resource, polarity in found])
    row = accuracy("", compare_usages(sentences, read, {"buck": "money", "cash": "money"})["usages"])
    assert (row.labelled, row.found, row.right) == counts


TEXT = "Good arrow keys, a fan, loud."
KEYS, FAN = {"term": "arrow keys", "polarity": "praise"}, {"term": "fan", "polarity": "neutral"}
FOUND = answering([Aspect(11, 14, "praise"), Aspect(19, 22, "neutral"), Aspect(24, 28, "complaint", implied=True)])


def test_aspects_match_by_head_word_and_by_exact_span():
    sentences = labelled({"text": TEXT, "aspects": [KEYS | {"start": 5, "end": 15}, FAN | {"start": 19, "end": 22}]})
    assert compare_aspects(sentences, FOUND) == {
        "aspects by head word": [(1, TEXT, {"keys praise"}, {"keys praise"})],
        "aspects by exact span": [(1, TEXT, {"5-15 praise", "19-22 neutral"}, {"11-14 praise", "19-22 neutral"})],
    }


def test_exact_spans_are_measured_only_if_every_label_has_one():
    sentences = labelled({"text": TEXT, "aspects": [KEYS, FAN | {"start": 19, "end": 22}]})
    assert list(compare_aspects(sentences, FOUND)) == ["aspects by head word"]


def test_an_unclear_sign_is_not_measured():
    comments = labelled({"text": "Great shot", "po": -1, "gs": None}, row_type=LabelledComment)
    assert compare_signs(comments, read_comments) == {"po": [(1, "Great shot", {"negative"}, {"positive"})]}


@pytest.mark.parametrize(
    "row",
    [
        [],
        {"text": "No labels."},
        {"text": "x" * 100_001, "usages": []},
        {"text": "", "usages": [{"resource": "ink", "polarity": "good"}]},
        {"text": "", "usages": [{"resource": " ", "polarity": "praise"}]},
        {"text": "fan", "aspects": [FAN | {"start": 0}]},
        {"text": "fan", "aspects": [FAN | {"start": 0, "end": 4}]},
    ],
)
def test_a_bad_line_is_refused_by_its_number(row):
    with pytest.raises(OpineryError, match="line 2 of the labels"):
        labelled({"text": "", "usages": []}, row)
