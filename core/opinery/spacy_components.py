"""spaCy components, which the package registers through entry points. They run Opinery's rules on `doc.text`."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Any

import msgspec
from spacy.language import Language
from spacy.tokens import Doc

import opinery
from opinery.photos.rules import Evidence
from opinery.reviews.rules import Aspect, Usage

# Results are kept as plain data in `user_data`, which survives `to_bytes` and `n_process`.
_ATTRIBUTES: dict[str, Any] = {
    "usages": list[Usage],
    "aspects": list[Aspect],
    "po": float,
    "gs": float,
    "quality": float,
    "evidence": list[Evidence],
}


class _Component:
    def __init__(self, annotate: Callable[[list[Doc]], None]) -> None:
        self._annotate = annotate
        for name in _ATTRIBUTES:
            if not Doc.has_extension(name):
                Doc.set_extension(name, getter=partial(_attribute, name))

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        remaining = iter(docs)
        while some := list(islice(remaining, batch_size)):
            self._annotate(some)
            yield from some


@Language.factory("opinery_usages", default_config={"model": "default"})
def usages(nlp: Language, name: str, model: str) -> _Component:
    """Sets `doc._.usages`, and `doc.spans["usages"]` with the polarity as label."""
    return _Component(partial(_add_usages, model))


@Language.factory("opinery_aspects", default_config={"model": "default", "domain": ""})
def aspects(nlp: Language, name: str, model: str, domain: str) -> _Component:
    """Sets `doc._.aspects`, and `doc.spans["aspects"]` with the polarity as label."""
    return _Component(partial(_add_aspects, model, domain))


@Language.factory("opinery_opinions", default_config={"model": "default"})
def opinions(nlp: Language, name: str, model: str) -> _Component:
    """Sets `doc._.po`, `gs`, `quality` and `evidence`, and `doc.spans["opinions"]` with the axis as label."""
    return _Component(partial(_add_opinions, model))


def _add_usages(model: str, docs: list[Doc]) -> None:
    for doc, found in zip(docs, opinery.read_reviews([doc.text for doc in docs], model=model), strict=True):
        doc.user_data["opinery.usages"] = msgspec.to_builtins(found)
        _add_spans(doc, "usages", [(each.start, each.end, each.polarity) for each in found])


def _add_aspects(model: str, domain: str, docs: list[Doc]) -> None:
    read = opinery.read_many_aspects([doc.text for doc in docs], domain=domain, model=model)
    for doc, found in zip(docs, read, strict=True):
        doc.user_data["opinery.aspects"] = msgspec.to_builtins(found)
        _add_spans(doc, "aspects", [(each.start, each.end, each.polarity) for each in found])


def _add_opinions(model: str, docs: list[Doc]) -> None:
    for doc, scores in zip(docs, opinery.read_comments([doc.text for doc in docs], model=model), strict=True):
        doc.user_data.update({f"opinery.{name}": value for name, value in msgspec.to_builtins(scores).items()})
        _add_spans(doc, "opinions", [(each.start, each.end, each.axis) for each in scores.evidence])


def _add_spans(doc: Doc, key: str, found: Iterable[tuple[int, int, str]]) -> None:
    spans = (doc.char_span(start, end, label, alignment_mode="expand") for start, end, label in found)
    doc.spans[key] = [span for span in spans if span is not None]


def _attribute(name: str, doc: Doc) -> object:
    stored = doc.user_data.get(f"opinery.{name}")
    return None if stored is None else msgspec.convert(stored, _ATTRIBUTES[name])
