"""The words that say that something is used or saved."""

from enum import Enum, auto

from opinery.model.word_lists import WordLists


class Sense(Enum):
    USE = auto()  # the amount decides
    NEED = auto()  # as USE, but so common that the noun must be a known resource
    DEVOUR = auto()  # a complaint, unless the amount is small
    SAVE = auto()  # praise
    LEVEL = auto()  # a noun for the amount used; what is said of it decides
    DWINDLE = auto()  # the resource is the subject, and goes down


class Cues:
    def __init__(self, words: WordLists) -> None:
        def table(position: str, *senses: Sense) -> dict[str, Sense]:
            return {cue: sense for sense in senses for cue in words[f"{position}-{sense.name.lower()}"]}

        self.verbs_before = table("verbs-before", Sense.USE, Sense.NEED, Sense.DEVOUR, Sense.SAVE)
        self.verbs_after = table("verbs-after", Sense.DWINDLE, Sense.USE, Sense.NEED, Sense.DEVOUR, Sense.SAVE)
        self.words_after = table("words-after", Sense.DEVOUR, Sense.SAVE, Sense.LEVEL)
        self.words_before = table("words-before", Sense.DEVOUR, Sense.SAVE, Sense.LEVEL, Sense.DWINDLE)

        self.object_verbs = _first_words(self.verbs_before)
        self.subject_verbs = _first_words(self.verbs_after)
        self.before_prepositions = _first_words(self.words_before)
        self.compound_ends = frozenset(self.words_after)

        verbs = sorted(self.object_verbs | self.subject_verbs)
        self._verb_of = {form: verb for verb in verbs for form in _inflections(verb)}
        self._verb_of |= dict.fromkeys(words["misspelt-drain"], "drain")
        self._misspelt = dict.fromkeys(words["misspelt-waste"], "waste")
        self.forms = frozenset(self._verb_of | self._misspelt)

    def verb_of(self, word: str) -> str:
        """The lemma of a cue verb, which taggers miss when they take "draining" or "needs" for a noun."""
        return self._verb_of.get(word) or self.respelt(word)

    def respelt(self, word: str) -> str:
        return self._misspelt.get(word, word)


def _first_words(cues: dict[str, Sense]) -> frozenset[str]:
    return frozenset(cue.split()[0] for cue in cues)


def _inflections(verb: str) -> list[str]:
    stem = verb.removesuffix("e")
    return [f"{verb}s", f"{stem}ed", f"{stem}ing"]
