"""Sends each opinion to PO or GS, or to neither if it is about something else."""

from typing import NamedTuple

import numpy as np

from opinery.base.arrays import Bools, Ints
from opinery.model.folder import Model
from opinery.photos.features import FEATURES_FILE, is_word
from opinery.text.tags import COMMON_NOUNS
from opinery.text.tokens import Tokens
from opinery.text.vocabulary import word_set

_PEOPLE = word_set("he she him her")
_THINGS = word_set("they them")
_THE_PHOTO = word_set("it this that")
_THANKS = word_set("thanks thank thx")
_GASPS = word_set("wow woww whoa ❤ ♥ 😍 🥰 💕 <3")  # beside "so cute" or "creepy", they are no opinion of the photo
_GRADES = word_set("good great nice perfect excellent")
_SHORT_SENTENCE = 6  # words; as in the paper, it is taken to be about the photo
_SHORT_COMMENT = 14


class Opinion(NamedTuple):
    """One entry for each word or phrase with a sign."""

    indexes: Ints
    names: Ints
    signs: Ints
    targets: Ints
    is_listed: Bools  # by the model itself, not only by the general lexicon
    is_by_rule: Bools  # excess, advice or absence


class Axes:
    def __init__(self, model: Model) -> None:
        self.features = model.terms(FEATURES_FILE)
        self.subject_words = model.terms("subject-words.txt")
        self._craft_words = model.terms("craft-words.txt")
        self._feeling_words = model.terms("feeling-words.txt")
        self._subjects = model.terms("subjects.txt") | _PEOPLE
        self._courtesies = model.terms("courtesies.txt")

    def assign(self, tokens: Tokens, is_feature: Bools, opinion: Opinion) -> tuple[Bools, Bools]:
        """Which opinions go to PO, and which to GS."""
        among = tokens.vocabulary.among
        indexes, names, signs, targets, is_listed, is_by_rule = opinion
        target = tokens.lemma[targets]
        on_feature = is_feature[targets]
        on_subject = among(self._subjects, target) | among(self._subjects, tokens.word[targets])
        on_thing = tokens.tag_in(COMMON_NOUNS)[targets] | among(_THINGS, tokens.word[targets])
        is_craft = among(self._craft_words, names)

        # A cute idea is a good one, but a sad picture is of something sad.
        gs = among(self.subject_words, names) & ~(on_feature & (signs > 0))
        is_felt = on_subject | (on_thing & among(self._feeling_words, names))
        grades_choice = among(_GRADES, names) & tokens.word_in(word_set("subject"))[targets]  # "a good subject"
        gs |= is_felt & ~(is_craft | is_by_rule | on_feature | grades_choice)

        # People also chat. Without a target, an opinion needs some sign that the photo is what it is about.
        words = is_word(tokens)
        is_direct = on_feature | among(_THE_PHOTO, tokens.word[targets])
        is_short = tokens.count_in_sentence(words)[indexes] <= _SHORT_SENTENCE
        is_craft_noun = is_feature | tokens.word_in(word_set("subject"))
        craft_nouns = _count_in_text(tokens, is_craft_noun, indexes)
        in_short_comment = _count_in_text(tokens, words, indexes) <= _SHORT_COMMENT
        is_critique = (craft_nouns > 1) | (tokens.count_in_sentence(is_craft_noun)[indexes] > 0)
        is_critique |= (is_craft | is_by_rule) & in_short_comment
        is_loose = np.where(signs > 0, (craft_nouns > 0) | in_short_comment, is_critique)
        po = ~gs & (is_direct | (is_short & is_listed) | (is_loose & (is_listed | is_by_rule)))

        has_feeling = np.bincount(tokens.text[indexes[gs]], minlength=tokens.text_count + 1)[tokens.text[indexes]] > 0
        po &= ~(among(_GASPS, names) & has_feeling)
        in_thanks = tokens.count_in_sentence(tokens.word_in(_THANKS))[indexes] > 0
        is_courtesy = among(self._courtesies, target) | (in_thanks & ~is_direct & ~on_subject & ~is_short)
        return po & ~is_courtesy, gs & ~is_courtesy


def _count_in_text(tokens: Tokens, wanted: Bools, indexes: Ints) -> Ints:
    return np.bincount(tokens.text[wanted], minlength=tokens.text_count + 1)[tokens.text[indexes]]
