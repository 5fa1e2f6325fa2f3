"""The tokenizer and tagger that a model asks for."""

from opinery.model.folder import Model
from opinery.text.taggers import SpacyTagger, Tagger
from opinery.text.tokenizer import Tokenizer


class Reader:
    """The two steps are apart so that rules can drop sentences before the costly one."""

    def __init__(self, model: Model) -> None:
        self.tokenize = Tokenizer()
        self.tag: Tagger = SpacyTagger(model.settings.tagger)
