"""Words that say how much."""

from opinery.text.vocabulary import word_set

LESS = word_set("less lesser fewer least lower lowest smaller half fraction reduced")
MORE = word_set("more most higher highest greater bigger larger longer extra twice double triple additional")
_SMALL = word_set("little lil few low small tiny minimal minimum negligible zero no hardly barely modest short")
_LARGE = word_set(
    "lot lots alot allot lotta ton tons tonne tonnes loads heaps gobs much many numerous plenty huge large big high "
    "heavy excess excessive massive enormous insane ridiculous crazy tremendous significant considerable substantial "
    "extensive serious major long countless endless hundreds thousands unnecessary valuable precious hours gallons"
)
_SOME = word_set("some bit several")
WORDS = LESS | MORE | _SMALL | _LARGE | _SOME

QUICKLY = word_set(
    "fast faster fastly quick quickly quicker rapidly rapid soon speedily easily heavily crazy constantly frequently "
    "instantly suddenly drastically"
)
