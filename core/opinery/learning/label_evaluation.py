"""Sets what is read in each text beside its labels. Each function gives its comparisons by the measure's name."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Protocol, TypeAlias, TypeVar

from opinery.analysis.analyzer import in_batches
from opinery.learning.accuracy import Comparison
from opinery.learning.labels import LabelledComment, LabelledSentence
from opinery.photos.rules import CommentScores
from opinery.reviews.lookup import plain_term, spellings
from opinery.reviews.rules import Usage

Answer = TypeVar("Answer")
Read: TypeAlias = Callable[[Sequence[str]], Iterable[Answer]]  # one answer for each text
Comparisons: TypeAlias = dict[str, list[Comparison]]
_Opinions: TypeAlias = Iterable[tuple[str, str | None]]  # a name and a polarity


class FoundAspect(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...
    @property
    def polarity(self) -> str | None: ...
    @property
    def implied(self) -> bool: ...


def compare_usages(
    sentences: Mapping[int, LabelledSentence], read: Read[Sequence[Usage]], synonyms: Mapping[str, str]
) -> Comparisons:
    """By resource and polarity. An unsure label is neither asked for nor wrong."""

    def name(resource: str) -> str:
        term = plain_term(resource)
        return next((synonyms[form] for form in spellings(term) if form in synonyms), term)

    rows = {line: (row.text, row.usages) for line, row in sentences.items() if row.usages is not None}
    answers = _answers(read, [text for text, _ in rows.values()])
    comparisons = defaultdict(list)
    for (line, (text, labels)), usages in zip(rows.items(), answers, strict=True):
        sure, unsure, found = _praise_and_complaints(
            [(name(label.resource), label.polarity) for label in labels if not label.unsure],
            [(name(label.resource), label.polarity) for label in labels if label.unsure],
            [(name(usage.resource), usage.polarity) for usage in usages],
        )
        comparisons["usages"].append(Comparison(line, text, sure, found - (unsure - sure)))
    return dict(comparisons)


def compare_aspects(sentences: Mapping[int, LabelledSentence], read: Read[Sequence[FoundAspect]]) -> Comparisons:
    """By head word, on praise and complaints. If every label has a span, also by exact span, with neutral ones.

    Labels name words of the text, so implied aspects are left out.
    """
    rows = {line: (row.text, row.aspects) for line, row in sentences.items() if row.aspects is not None}
    answers = _answers(read, [text for text, _ in rows.values()])
    have_spans = {label.start is not None for _, labels in rows.values() for label in labels} == {True}
    comparisons = defaultdict(list)
    for (line, (text, labels)), aspects in zip(rows.items(), answers, strict=True):
        named = [aspect for aspect in aspects if not aspect.implied]
        heads = _praise_and_complaints(
            [(_head_word(label.term), label.polarity) for label in labels],
            [(_head_word(text[aspect.start : aspect.end]), aspect.polarity) for aspect in named],
        )
        comparisons["aspects by head word"].append(Comparison(line, text, *heads))
        if have_spans:
            labelled = {f"{label.start}-{label.end} {label.polarity}" for label in labels if label.polarity}
            found = {f"{aspect.start}-{aspect.end} {aspect.polarity}" for aspect in named if aspect.polarity}
            comparisons["aspects by exact span"].append(Comparison(line, text, labelled, found))
    return dict(comparisons)


def compare_signs(comments: Mapping[int, LabelledComment], read: Read[CommentScores]) -> Comparisons:
    answers = _answers(read, [row.text for row in comments.values()])
    comparisons = defaultdict(list)
    for (line, row), scores in zip(comments.items(), answers, strict=True):
        for axis, label, score in ("po", row.po, scores.po), ("gs", row.gs, scores.gs):
            if label is not None:
                comparisons[axis].append(Comparison(line, row.text, {_sign(label)}, {_sign(score)}))
    return dict(comparisons)


def _answers(read: Read[Answer], texts: Sequence[str]) -> Iterable[Answer]:
    return (answer for batch in in_batches(texts) for answer in read(batch))


def _praise_and_complaints(*sides: _Opinions) -> list[set[str]]:
    """Each side as a set like {"ink praise"}. A singular and its plural are written as the first of them is."""
    written: dict[str, str] = {}

    def unified(name: str) -> str:
        first = next((written[form] for form in spellings(name) if form in written), name)
        written.update(dict.fromkeys(spellings(name), first))
        return first

    return [
        {f"{unified(name)} {polarity}" for name, polarity in side if polarity in ("praise", "complaint")}
        for side in sides
    ]


def _head_word(term: str) -> str:
    return plain_term(term).rpartition(" ")[2]


def _sign(score: float) -> str:
    return "positive" if score > 0 else "negative" if score < 0 else "zero"
