"""The words that say that something is used or saved."""

from opinery.model.word_lists import WordLists


class Cues:
    def __init__(self, words: WordLists) -> None:
        self.verbs_before, self.verbs_after = words["verbs-before"], words["verbs-after"]
        self.words_before, self.words_after = words["words-before"], words["words-after"]

        self.object_verbs = _first_words(self.verbs_before)
        self.subject_verbs = _first_words(self.verbs_after)
        self.before_prepositions = _first_words(self.words_before)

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


def _first_words(cues: frozenset[str]) -> frozenset[str]:
    return frozenset(cue.split()[0] for cue in cues)


def _inflections(verb: str) -> list[str]:
    stem = verb.removesuffix("e")
    return [f"{verb}s", f"{stem}ed", f"{stem}ing"]
