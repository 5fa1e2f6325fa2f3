"""One mention with the words around it, for the rules that judge it."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from opinery.reviews.default.cues import Sense
from opinery.reviews.default.mentions import Shape
from opinery.text.tags import Tag
from opinery.text.vocabulary import word_set

_CLAUSE_BREAKS = word_set(
    ", ; : ( ) - -- – — . .. ... ! ? / but though although however yet while whereas because since plus also >"
)


class NounKind(Enum):
    """What the model knows of a noun."""

    RESOURCE = auto()
    ORDINARY = auto()  # common in all kinds of review, and no resource
    UNKNOWN = auto()


@dataclass
class Statement:
    """The lists cover the sentence, or a long one's nearest part. The numbers are indexes into them."""

    words: list[str]
    lemmas: list[str]
    tags: list[Tag]
    shape: Shape
    sense: Sense
    phrase: str  # the cue as the model lists it
    resource: str
    noun_kind: NounKind
    cue: int
    lead: int
    noun: int
    last: int  # of the mention

    @property
    def first(self) -> int:
        return min(self.cue, self.noun)

    @property
    def has_object(self) -> bool:
        return self.shape in (Shape.OBJECT, Shape.QUANTIFIED)

    @cached_property
    def clause_start(self) -> int:
        return next((index + 1 for index in reversed(range(self.first)) if self._breaks(index)), 0)

    @cached_property
    def clause_end(self) -> int:
        end = len(self.words)
        return next((index for index in range(self.last + 1, end) if self._breaks(index)), end)

    @cached_property
    def before(self) -> list[str]:
        """The clause's words before the mention."""
        return self.words[self.clause_start : self.first]

    @cached_property
    def after(self) -> list[str]:
        """The clause's words after the mention."""
        return self.words[self.last + 1 : self.clause_end]

    @cached_property
    def modifiers(self) -> list[str]:
        """The words of the noun's phrase that come before it."""
        return self.words[self.lead + 1 : self.noun]

    def _breaks(self, index: int) -> bool:
        return self.words[index] in _CLAUSE_BREAKS and self.tags[index] != Tag.HYPH
