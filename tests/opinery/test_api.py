from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import msgspec
import pytest
import spacy
from spacy.tokens import Doc

import opinery
from opinery.model.folder import Model
from tests.support.command import SAMPLE, rows, sample


def test_every_exported_name_exists():
    assert all(getattr(opinery, name) for name in opinery.__all__)


def test_the_functions_give_what_the_command_prints():
    reviews, comments = SAMPLE / "reviews.jsonl", SAMPLE / "comments.jsonl"
    assert msgspec.to_builtins(opinery.rank_photos(sample("comments"))) == rows("analyze", "comments", comments)
    assert msgspec.to_builtins(opinery.rank_resources(iter(sample("reviews")))) == rows("analyze", "reviews", reviews)
    report = opinery.rank_products(sample("reviews"), "Inks", since="2026", per="quarter")
    flags = "--resource", "ink", "--since", "2026", "--per", "quarter"
    assert msgspec.to_builtins(report.rows) == rows("analyze", "reviews", reviews, *flags) != []


def test_threads_get_the_same_results():
    texts = [event["text"] for event in sample("comments")]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(opinery.read_comment, texts)) == list(opinery.read_comments(texts))


def test_an_edited_model_is_read_again(tmp_path):
    Model.shipped().save(tmp_path)
    assert opinery.read_review("It needs a lot of toner.", model=tmp_path)[0].resource == "toner"
    (tmp_path / "synonyms.txt").write_text("ink: toner")
    assert opinery.read_review("It needs a lot of toner.", model=tmp_path)[0].resource == "ink"


def test_mistakes_are_named():
    assert opinery.rank_photos([{"photo": 1, "text": "", "time": datetime(2025, 1, 1)}])[0].photo == "1"
    with pytest.raises(opinery.BadEvent, match="limit"):
        opinery.read_comment("x" * 100_001)
    with pytest.raises(opinery.BadEvent, match="mapping"):
        opinery.rank_photos(["Nice shot"])
    with pytest.raises(opinery.OpineryError, match="by must be one of quality"):
        opinery.rank_photos([], by="stars")
    with pytest.raises(opinery.OpineryError, match="per must be one of month"):
        opinery.rank_products([], "ink", per="week")
    with pytest.raises(TypeError, match="iterable of texts"):
        opinery.read_reviews("one text")


def test_spacy_components_follow_the_same_rules_and_survive_saving():
    nlp = spacy.blank("en")
    nlp.add_pipe("opinery_usages")
    nlp.add_pipe("opinery_opinions")
    texts = [event["text"] for kind in ("reviews", "comments") for event in sample(kind)]
    for doc, text in zip(nlp.pipe(texts), texts, strict=True):
        saved, scores = Doc(nlp.vocab).from_bytes(doc.to_bytes()), opinery.read_comment(text)
        assert (saved._.usages, saved._.po, saved._.evidence) == (opinery.read_review(text), scores.po, scores.evidence)
        assert len(saved.spans["opinions"]) == len(scores.evidence)
