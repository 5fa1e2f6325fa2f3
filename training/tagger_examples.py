"""Makes sloppy copies of the teacher's sentences, with some words hidden or swapped, for the network to learn from."""

import numpy as np

from opinery.base.arrays import Bools, Ints, after, before
from opinery.text.builtin.embedding_rows import ENDING, NAME, EmbeddingRows
from opinery.text.builtin.network import windows
from opinery.text.builtin.tagger import UNSURE
from opinery.text.tags import ADVERBS, COMMON_NOUNS, NOUNS, VERBS, Tag
from opinery.text.tokens import Tokens
from opinery.text.vocabulary import word_set
from training.tagger_labels import CLAUSE_BREAKS

_SUBJECTS = word_set("it i they this we")
_AUXILIARIES = word_set("be have do")
_SLOPPY_SHARE = 0.3
_RUN_ON_SHARE = 0.3  # of the sentences that have no final stop
_DROPOUT = 1.5  # a word that is used n times is hidden with the odds _DROPOUT : n
_MADE_UP_NOUNS = 0.12  # the share of common nouns that become an unknown word with any ending
_SHORT_ENDING_WEIGHT = 8
_SWAPPED_VERBS = 0.15  # the share of verbs in -s that become any other, also one that is mostly a noun
_SUBJECTLESS_WEIGHT = 4  # how much oftener where the verb opens its clause: "Guzzles gas"
_LEAST_USES, _LEAST_SHARE = 50, 0.995  # for a word to have only one tag


class Examples:
    def __init__(self, tokens: Tokens, embedding: EmbeddingRows, random: np.random.Generator) -> None:
        self._tokens, self._embedding, self._random = tokens, embedding, random
        counts = np.zeros((len(embedding.entries), len(Tag)))
        np.add.at(counts, (embedding.rows(tokens), tokens.tag), 1)
        uses = counts.sum(axis=1)
        known = np.arange(len(uses)) < embedding.row[NAME]
        sure = known & (uses >= _LEAST_USES) & (counts.max(axis=1) >= _LEAST_SHARE * uses)
        self.only_tag = np.where(sure, counts.argmax(axis=1), UNSURE).astype(np.uint8)
        self._hiding_chance = known * _DROPOUT / (_DROPOUT + uses)
        self._hiding_chance[0] = 0
        self._row_if_unknown = np.array(list(map(embedding.row_if_unknown, embedding.entries)))

        def ending_in(*endings: str) -> Bools:
            return np.array([entry.endswith(endings) for entry in embedding.entries])

        endings = np.array([entry.startswith(ENDING) for entry in embedding.entries])
        in_s = ending_in("s") & ~ending_in("ss")
        # A made-up word seldom has a long ending that is known.
        short = endings & np.array([len(entry) <= len(ENDING) + 2 for entry in embedding.entries])
        weight = np.where(short, _SHORT_ENDING_WEIGHT, 1)
        self._stand_ins = [
            (tag, share, np.repeat(np.arange(len(uses)), weight * fitting))
            for tag, share, fitting in [
                (Tag.NN, _MADE_UP_NOUNS, endings & ~in_s & ~ending_in("ed", "ng", "ly", "est")),
                (Tag.NNS, _MADE_UP_NOUNS, endings & in_s),
                (Tag.VBZ, _SWAPPED_VERBS, in_s & (endings | (counts[:, Tag.VBZ] > 0.02 * uses))),
            ]
            if fitting.any()
        ]

    def draw(self) -> tuple[Ints, Ints]:
        """A fresh copy, as the window and the tag of each token that the network is needed for."""
        random = self._random
        copy = sloppy(self._tokens, _SLOPPY_SHARE, random)
        rows = self._embedding.rows(copy)
        name_row, proper = self._embedding.row[NAME], copy.tag_in(NOUNS - COMMON_NOUNS)
        rows[proper & (rows > name_row)] = name_row  # so that only a capital makes an unknown word a name
        unknown = np.where(proper, name_row, self._row_if_unknown[rows])
        rows = np.where(random.random(len(rows)) < self._hiding_chance[rows], unknown, rows)
        chance = np.where(copy.lemma_in(_AUXILIARIES), 1, random.random(len(rows)))
        chance[(copy.tag == Tag.VBZ) & before(copy.tag_in(CLAUSE_BREAKS)) & (chance < 1)] /= _SUBJECTLESS_WEIGHT
        for tag, share, stand_ins in self._stand_ins:
            swapped = np.flatnonzero((copy.tag == tag) & (chance < share))
            rows[swapped] = random.choice(stand_ins, len(swapped))
        inner = copy.boundary & (copy.text == before(copy.text)) & before(copy.tag != Tag.PUNCT)
        kept = ~(inner & (chance < _RUN_ON_SHARE))
        kept[-1] = True
        rows, tags = rows[kept], copy.tag[kept]
        indexes = np.flatnonzero(self.only_tag[rows] == UNSURE)
        return np.ascontiguousarray(windows(rows, indexes).T), tags[indexes]


def sloppy(tokens: Tokens, share: float, random: np.random.Generator) -> Tokens:
    """Each slip is made in `share` of the sentences: no subject, no article, no final stop. No punctuation is rarer."""

    def some(rate: float) -> Bools:
        return (random.random(tokens.sentence[-1] + 1) < rate)[tokens.sentence]

    opens, verb = before(tokens.tag_in(CLAUSE_BREAKS)), tokens.tag_in(VERBS | {Tag.MD})
    verb_follows = after(verb) | (after(tokens.tag_in(ADVERBS)) & after(verb, 2))
    subject = opens & tokens.word_in(_SUBJECTS) & verb_follows & ~after(tokens.word_in(word_set("'s am")))
    article = tokens.word_in(word_set("the a an")) & (opens | some(share / 3))
    punctuation = tokens.tag_in(frozenset({Tag.PUNCT, Tag.HYPH}))
    dropped = (subject & some(share)) | (article & some(share)) | (punctuation & some(share / 3))
    return tokens.select(~(dropped | (punctuation & after(tokens.boundary) & some(share))))
