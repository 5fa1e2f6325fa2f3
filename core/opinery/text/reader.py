"""From texts as they were sent to the tokens that rules read, with the tagger that a model asks for."""

from collections.abc import Sequence
from functools import cached_property

from opinery.base.arrays import Floats
from opinery.model.folder import Model
from opinery.text.builtin.tagger import BUILTIN, BuiltinTagger
from opinery.text.clean import clean
from opinery.text.emoji import with_emoji_apart, without_emoji
from opinery.text.language import LanguageDetector
from opinery.text.mend import mend
from opinery.text.opinion_network import OpinionNetwork
from opinery.text.taggers import SpacyTagger, Tagger
from opinery.text.tokenizer import Tokenizer
from opinery.text.tokens import Tokens


class Reader:
    """Tagging is a step apart so that rules can drop sentences before it. Spans index the texts as they were sent."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._tokenizer = Tokenizer()
        self.language = LanguageDetector(model)
        name = model.settings.tagger
        self.tag: Tagger = BuiltinTagger(model) if name == BUILTIN else SpacyTagger(name)

    @cached_property
    def opinion_network(self) -> OpinionNetwork:
        return OpinionNetwork(self._model)

    def tokenize(self, texts: Sequence[str]) -> Tokens:
        """The words and punctuation of the mended texts."""
        return without_emoji(self._tokenizer(list(map(mend, texts))))

    def tokenize_comments(self, texts: Sequence[str]) -> Tokens:
        """Likewise, but links and invitations go, and emoji stay, since they are opinions of a photo."""
        return with_emoji_apart(self._tokenizer(list(map(clean, texts))))


class TextBatch:
    """Texts that several parts read. Each step of reading them is done once, when a part first asks."""

    def __init__(self, texts: Sequence[str], reader: Reader) -> None:
        self.texts = texts
        self._reader = reader

    @cached_property
    def tokens(self) -> Tokens:
        return self._reader.tokenize(self.texts)

    @cached_property
    def tagged(self) -> Tokens:
        """Shared, so a part copies an array before it changes it."""
        return self._reader.tag(self.tokens)

    @cached_property
    def logits(self) -> dict[str, Floats]:
        """What each head of the opinion network says of each of the `tagged` tokens, in whole numbers."""
        return self._reader.opinion_network(self.tagged)
