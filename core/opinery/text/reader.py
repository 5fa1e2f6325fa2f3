"""The tokenizer and tagger that a model asks for."""

from opinery.model.folder import Model
from opinery.text.builtin.tagger import BUILTIN, BuiltinTagger
from opinery.text.taggers import SpacyTagger, Tagger
from opinery.text.tokenizer import Tokenizer


class Reader:
    """The two steps are apart so that rules can drop sentences before the costly one."""

    def __init__(self, model: Model) -> None:
        self.tokenize = Tokenizer()
        name = model.settings.tagger
        self.tag: Tagger = BuiltinTagger() if name == BUILTIN else SpacyTagger(name)
