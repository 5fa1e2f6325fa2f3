"""The names of contexts in the link graph, and the cues of each shape of mention."""

from opinery.reviews.default import cues
from opinery.reviews.default.mentions import Shape

# `~` is the noun's place. The paper's own kind of link, with a quantifier, keeps the bare verb.
CONTEXT_FORMATS = {
    Shape.QUANTIFIED: "{}",
    Shape.OBJECT: "{} ~",
    Shape.PREPOSITION: "{} ~",
    Shape.SUBJECT: "~ {}",
    Shape.COMPOUND: "~-{}",
}
SENSES = {
    Shape.QUANTIFIED: cues.VERBS_BEFORE,
    Shape.OBJECT: cues.VERBS_BEFORE,
    Shape.PREPOSITION: cues.WORDS_BEFORE,
    Shape.SUBJECT: cues.VERBS_AFTER,
    Shape.COMPOUND: cues.WORDS_AFTER,
}
CUE_CONTEXTS = frozenset(CONTEXT_FORMATS[shape].format(cue) for shape in Shape for cue in SENSES[shape])
