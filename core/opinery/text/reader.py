"""From texts as they were sent to the tokens that rules read, with the tagger that a model asks for."""

from collections.abc import Sequence

from opinery.model.folder import Model
from opinery.text.builtin.tagger import BUILTIN, BuiltinTagger
from opinery.text.clean import clean
from opinery.text.emoji import with_emoji_apart, without_emoji
from opinery.text.mend import mend
from opinery.text.taggers import SpacyTagger, Tagger
from opinery.text.tokenizer import Tokenizer
from opinery.text.tokens import Tokens


class Reader:
    """Tagging is a step apart so that rules can drop sentences before it. Spans index the texts as they were sent."""

    def __init__(self, model: Model) -> None:
        self._tokenizer = Tokenizer()
        name = model.settings.tagger
        self.tag: Tagger = BuiltinTagger() if name == BUILTIN else SpacyTagger(name)

    def tokenize(self, texts: Sequence[str]) -> Tokens:
        """The words and punctuation of the mended texts."""
        return without_emoji(self._tokenizer(list(map(mend, texts))))

    def tokenize_comments(self, texts: Sequence[str]) -> Tokens:
        """Likewise, but links and invitations go, and emoji stay, since they are opinions of a photo."""
        return with_emoji_apart(self._tokenizer(list(map(clean, texts))))
