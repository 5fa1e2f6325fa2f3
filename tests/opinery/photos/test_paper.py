import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from opinery.analysis.parts import comment_pipeline
from opinery.base.events import Comment
from opinery.base.rows import MILLION
from opinery.model.folder import Model
from opinery.text.clean import clean
from opinery.text.reader import Reader
from opinery.text.splitter import PADDING

MODEL = Model.shipped("paper").with_files({"weights.tsv": b"great 0.3\nnice 0.43\nlove 3"})
PIECES = [
    *"great nice sad terrible love not don't shot light place the is very and . , ! <b> </b> &amp;".split(),
    *["gr&#101;at", "\n", "😍", "muy bonita", "http://x.example/great", ""],
]
TEXTS = st.lists(st.lists(st.sampled_from(PIECES), max_size=10).map(" ".join), max_size=5)


@pytest.fixture(scope="module")
def reader():
    return Reader(MODEL)


@pytest.fixture(scope="module")
def rules(reader):
    return comment_pipeline(MODEL, reader)


def found(rules, text):
    return [(item.word, item.axis, item.target, item.weight) for item in rules.read([text]).evidence()[0]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("great shot", [("great", "po", "shot", 0.3)]),
        ("nice picture", [("nice", "po", "picture", 0.43)]),
        ("sad place", [("sad", "gs", None, -1)]),
        ("A strong image of a terrible event.", [("strong", "po", "image", 1), ("terrible", "gs", None, -1)]),
        (
            "Beautiful photos of a horrible place.",
            [("beautiful", "po", "photo", 1), ("horrible", "gs", None, -1)],
        ),
        ("I like the reflection.", [("like", "po", "reflection", 1)]),
        ("The light is really nice.", [("nice", "po", "light", 0.43)]),
        ("A great and nice photo.", [("great", "po", "photo", 0.3), ("nice", "po", "photo", 0.43)]),
        # The paper says that its patterns miss this one.
        ("the photo, that shows a tree, is really nice", [("nice", "gs", None, 0.43)]),
        ("It is great. Photos of it abound.", [("great", "po", None, 0.3)]),
        # Implicit features; a verb weighs 1, whatever the adjective would.
        ("i love it.", [("love", "po", None, 1)]),
        ("well done.", [("well", "po", None, 1)]),
        ("very nice.", [("nice", "po", None, 0.43)]),
        ("It is so very nice!!!", [("nice", "po", None, 0.43)]),
        ("It is all so very nice!!!", [("nice", "gs", None, 0.43)]),
        # Negation
        ("This is not a great shot.", [("great", "po", "shot", -0.3)]),
        ("I don&#39;t like the colours.", [("like", "po", "colour", -1)]),
        ("No, great shot.", [("great", "po", "shot", 0.3)]),
        ("I did not know it was a great shot.", [("great", "po", "shot", 0.3)]),
    ],
)
def test_opinions(rules, text, expected):
    assert found(rules, text) == expected


def test_skipped_texts_have_a_reason_and_no_score(rules):
    opinions = rules.read(["", "<img src='a'> ---", "Bella foto, super", ":)", "great shot"])
    assert opinions.skipped == ["empty", "empty", "not English", None, None]
    assert opinions.sums.tolist() == [[0, 0]] * 4 + [[300_000, 0]]


def test_quality_is_po(rules):
    assert rules.quality(3, [1_500_000, -7]) == 1.5


def test_the_models_files_overrule_the_lexicon_and_name_the_features(reader):
    files = {"orientations.tsv": b"great 0\nwooden -1", "features.txt": b"actor"}
    rules = comment_pipeline(MODEL.with_files(files), reader)
    assert found(rules, "A great film with wooden actors.") == [("wooden", "po", "actor", -1)]


@settings(max_examples=40)
@given(TEXTS)
def test_a_text_scores_the_same_alone_and_in_a_batch(rules, texts):
    batch, alone = rules.read(texts), [rules.read([text]) for text in texts]
    assert batch.sums.tolist() == [one.sums[0].tolist() for one in alone]
    assert batch.skipped == [one.skipped[0] for one in alone]
    assert batch.evidence() == [one.evidence()[0] for one in alone]


@settings(max_examples=60)
@given(TEXTS)
def test_evidence_adds_up_to_the_sums_and_points_into_the_text(rules, texts):
    opinions = rules.read(texts)
    for text, sums, evidence in zip(texts, opinions.sums.tolist(), opinions.evidence(), strict=True):
        for axis, total in zip(["po", "gs"], sums, strict=True):
            assert sum(round(item.weight * MILLION) for item in evidence if item.axis == axis) == total
        for item in evidence:
            assert clean(text[item.start : item.end]).replace(PADDING, "") == item.word


def test_fit_learns_weights_and_candidates_whatever_the_order(rules):
    texts = ["A great shot."] * 3 + ["Two nice shots of a tree.", "Muy buena foto, great"]
    comments = [Comment(str(number), "photo", text) for number, text in enumerate(texts)]
    files = rules.fit([comments])
    assert files == rules.fit([comment] for comment in reversed(comments))
    assert sorted(files) == ["feature-candidates.txt", "weights.tsv"]
    assert Model(files).numbers("weights.tsv") == {"great": 0.30103, "nice": 0.60206}
    assert [noun for _, noun in Model(files).lines("feature-candidates.txt")] == ["shot", "tree"]
