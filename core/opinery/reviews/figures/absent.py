"""The part for a model that reads no figures, as the paper reads none."""

from opinery.model.folder import Model
from opinery.reviews.rules import StatedFigure
from opinery.text.reader import Reader, TextBatch


class NoFigures:
    def __init__(self, model: Model, reader: Reader) -> None:
        pass

    def find(self, batch: TextBatch) -> list[list[StatedFigure]]:
        return [[] for _ in batch.texts]
