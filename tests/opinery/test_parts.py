import pytest

from opinery.analysis.analyzer import Analyzer
from opinery.analysis.parts import PARTS
from opinery.base.errors import OpineryError
from opinery.model.folder import METHODS, Model
from opinery.text.reader import Reader, TextBatch

SHIPPED = Model.shipped()


def with_parts(model=SHIPPED, **parts):
    return Analyzer(model.with_settings(tagger="builtin", parts=model.parts | parts))


class InkJudge:
    def __init__(self, model, reader):
        self.term = model.text("blamed/term.txt")

    def judge(self, links):
        return [links.usage(link, "complaint") if term == self.term else None for link, term in enumerate(links.terms)]


@pytest.mark.parametrize("method", METHODS)
def test_a_new_judge_is_a_class_and_a_line_and_reads_any_links(method, monkeypatch):
    monkeypatch.setitem(PARTS["judge"], "ink", f"{__name__}:InkJudge")
    analyzer = with_parts(Model.shipped(method).with_files({"blamed/term.txt": b"ink"}), judge="ink")
    paper, ink = analyzer.review_rules.read(["It uses less paper.", "It uses little ink."])
    assert (paper.links, paper.usages) == (["use\tpaper"], [])
    assert [(each.resource, each.polarity, each.start, each.end) for each in ink.usages] == [
        ("ink", "complaint", 3, 18)
    ]


def test_parts_of_two_methods_mix():
    (scores,) = with_parts(quality="po").comment_scores(["A stunning shot"])
    assert scores.quality == scores.po == with_parts().comment_scores(["A stunning shot"])[0].po > 0


@pytest.mark.parametrize(
    ("parts", "told"),
    [
        ({"judge": "os:system"}, "'judge' part .* must be one of learned"),
        ({"juge": "rules"}, "has a part 'juge'"),
        ({"links": "triples"}, "can't read what"),
    ],
)
def test_a_wrong_part_is_named(parts, told):
    with pytest.raises(OpineryError, match=told):
        with_parts(**parts).check()


def test_a_batch_is_tagged_once_and_finding_links_leaves_it_as_it_was():
    analyzer, texts = Analyzer(SHIPPED), ["A waist of ink. Battery draining."]
    batch = TextBatch(texts, analyzer.reader)
    tagged, fresh = batch.tagged, TextBatch(texts, analyzer.reader).tagged
    assert analyzer.review_rules.finder.find(batch, [""] * len(batch.texts)).tokens.tag is tagged.tag
    assert (tagged.word.tolist(), tagged.lemma.tolist()) == (fresh.word.tolist(), fresh.lemma.tolist())


def test_the_language_lists_are_the_models():
    edited = SHIPPED.with_files({"language-foreign.txt": b"zorp blick"})
    skipped = [Analyzer(model).comment_scores(["zorp blick"])[0].skipped for model in (SHIPPED, edited)]
    assert skipped == [None, "not English"]


@pytest.mark.parametrize("name", [name for name in sorted(SHIPPED.files) if name.startswith("tagger-")])
def test_a_damaged_file_of_the_tagger_is_named(name):
    with pytest.raises(OpineryError, match=name):
        Reader(SHIPPED.with_files({name: b"damaged"}))
