"""Penn Treebank part-of-speech tags, as small integers."""

from enum import IntEnum, auto


class Tag(IntEnum):
    BOUNDARY = 0  # stands between sentences
    OTHER = auto()
    PUNCT = auto()
    HYPH = auto()
    CC = auto()
    CD = auto()
    DT = auto()
    EX = auto()
    IN = auto()
    JJ = auto()
    JJR = auto()
    JJS = auto()
    MD = auto()
    NN = auto()
    NNS = auto()
    NNP = auto()
    NNPS = auto()
    PDT = auto()
    POS = auto()
    PRP = auto()
    PRPS = auto()
    RB = auto()
    RBR = auto()
    RBS = auto()
    RP = auto()
    TO = auto()
    UH = auto()
    VB = auto()
    VBD = auto()
    VBG = auto()
    VBN = auto()
    VBP = auto()
    VBZ = auto()
    WDT = auto()
    WP = auto()
    WRB = auto()


COMMON_NOUNS = frozenset({Tag.NN, Tag.NNS})
NOUNS = COMMON_NOUNS | {Tag.NNP, Tag.NNPS}
ADJECTIVES = frozenset({Tag.JJ, Tag.JJR, Tag.JJS})
ADVERBS = frozenset({Tag.RB, Tag.RBR, Tag.RBS})
VERBS = frozenset({Tag.VB, Tag.VBD, Tag.VBG, Tag.VBN, Tag.VBP, Tag.VBZ})

_BY_PENN_NAME = {
    **Tag.__members__,
    **dict.fromkeys([".", ",", ":", "``", "''", "-LRB-", "-RRB-", "NFP"], Tag.PUNCT),
    "PRP$": Tag.PRPS,
    "WP$": Tag.WP,
}


def from_penn(name: str) -> Tag:
    return _BY_PENN_NAME.get(name, Tag.OTHER)
