"""Reads remarks on resources from the network's logits, by comparing whole numbers so that every machine agrees."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from opinery.base.arrays import Floats
from opinery.reviews.default.names import BatchNames
from opinery.reviews.rules import Polarity
from opinery.text.tokens import Tokens

_NONE, _PRAISE, _COMPLAINT = range(3)


class Remark(NamedTuple):
    noun: int  # the token that names or implies the resource
    resource: str
    polarity: Polarity


def find_remarks(tokens: Tokens, logits: Mapping[str, Floats], names: BatchNames) -> list[Remark]:
    """A word is marked if an opinion is likelier than none. A sentence's surest mark for each resource counts."""
    classes = logits["resource"]
    margin = np.maximum(classes[:, _PRAISE], classes[:, _COMPLAINT]) - classes[:, _NONE]
    marks = np.flatnonzero((margin > 0) & ~tokens.boundary)
    marks = marks[np.argsort(-margin[marks], kind="stable")]
    nouns, resources = names.of_remarks(marks)
    praises = classes[marks, _PRAISE] > classes[marks, _COMPLAINT]
    found: dict[tuple[int, str], Remark] = {}
    columns = tokens.sentence[marks].tolist(), nouns.tolist(), resources, praises.tolist()
    for sentence, noun, resource, is_praise in zip(*columns, strict=True):
        if resource:
            found.setdefault((sentence, resource), Remark(noun, resource, "praise" if is_praise else "complaint"))
    return list(found.values())
