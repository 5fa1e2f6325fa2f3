"""The names of contexts in the link graph, and the cues of each shape of mention."""

from opinery.reviews.default.cues import Cues
from opinery.reviews.default.mentions import Shape

# `~` is the noun's place. The paper's own kind of link, with a quantifier, keeps the bare verb.
CONTEXT_FORMATS = {
    Shape.QUANTIFIED: "{}",
    Shape.OBJECT: "{} ~",
    Shape.PREPOSITION: "{} ~",
    Shape.SUBJECT: "~ {}",
    Shape.COMPOUND: "~-{}",
}
REMARK_CONTEXT = "remark on ~"  # of a remark whose word has no other: "great battery life"


def cue_contexts(cues: Cues) -> frozenset[str]:
    by_shape = {
        Shape.QUANTIFIED: cues.verbs_before,
        Shape.OBJECT: cues.verbs_before,
        Shape.PREPOSITION: cues.words_before,
        Shape.SUBJECT: cues.verbs_after,
        Shape.COMPOUND: cues.words_after,
    }
    contexts = (CONTEXT_FORMATS[shape].format(cue) for shape in Shape for cue in by_shape[shape])
    return frozenset({REMARK_CONTEXT, *contexts})
