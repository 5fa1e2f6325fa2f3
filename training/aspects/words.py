"""Chooses the student's words, and gives each a pretrained vector: python -m training.aspects.words DATA

The vectors let the student read words that no labelled sentence has.
"""

from collections import Counter
from pathlib import Path

import click
import numpy as np
import torch
from torch.nn.functional import embedding_bag, normalize
from transformers import AutoModel, AutoTokenizer

from opinery.text.builtin.embedding_rows import CODE, ENDING, NAME, NUMBER, SYMBOL, kinds
from opinery.text.tokenizer import Tokenizer
from training.aspects.sample import review_texts
from training.aspects.sets import TRAINED, training_part
from training.aspects.teacher import PRETRAINED, by_length

_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"  # it knows words that the teacher spells in several pieces
_LEAST_USES, _LEAST_NUMBER_USES = 3, 40  # for a word to be known
_LEAST_WORDS = 60  # for an ending to be known
_VECTOR_PART = 192


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--work", default="build/aspects", type=Path, help="The folder to write.")
def main(data: Path, work: Path) -> None:
    words, unknown_kinds = _words(data)
    vectors = np.zeros((1 + len(words) + len(unknown_kinds), 2 * _VECTOR_PART), np.float16)
    with torch.no_grad():
        parts = [_reduced(vectors_of(words)) for vectors_of in (_teacher_vectors, _encoder_vectors)]
    vectors[1 : 1 + len(words)] = torch.cat(parts, dim=1).numpy()
    np.save(work / "vectors.npy", vectors)
    (work / "entries.txt").write_text("".join(f"{entry}\n" for entry in ["", *words, *unknown_kinds]), encoding="utf-8")


def _words(data: Path) -> tuple[list[str], list[str]]:
    """The known words, and the kinds of unknown word."""
    reviews = Tokenizer()([text for texts in review_texts(data).values() for text in texts])
    uses = Counter(dict(zip(reviews.vocabulary.strings, np.bincount(reviews.word).tolist(), strict=False)))
    for name in TRAINED:
        tokens = training_part(data, name).tokens
        uses.update(tokens.vocabulary.spell(tokens.word) * 2)
    del uses[""]
    words = {word for word, count in uses.items() if count >= (_LEAST_USES if word.isalpha() else _LEAST_NUMBER_USES)}
    pieces = AutoTokenizer.from_pretrained(PRETRAINED).get_vocab()
    whole = {piece[1:].lower() for piece in pieces if piece[0] == "Ġ" and piece[1:].isascii() and piece[1:].isalpha()}
    words |= whole & AutoTokenizer.from_pretrained(_ENCODER).get_vocab().keys()
    endings = Counter(kind for word in +uses for kind in kinds(word))
    common = {kind for kind, count in endings.items() if count >= _LEAST_WORDS}
    return sorted(words), [NAME, *sorted(common | {NUMBER, CODE, SYMBOL, ENDING})]


def _teacher_vectors(words: list[str]) -> torch.Tensor:
    """The mean over the word's pieces, with a capital if that takes fewer."""
    split = AutoTokenizer.from_pretrained(PRETRAINED)
    plain, capital = (
        split([f" {case(word)}" for word in words], add_special_tokens=False).input_ids for case in (str, str.title)
    )
    pieces = [min(spellings, key=len) for spellings in zip(plain, capital, strict=True)]
    starts = torch.tensor([0, *map(len, pieces[:-1])]).cumsum(0)
    table = AutoModel.from_pretrained(PRETRAINED).get_input_embeddings().weight
    return embedding_bag(torch.from_numpy(np.concatenate(pieces)), table, starts)


def _encoder_vectors(words: list[str]) -> torch.Tensor:
    pieces = AutoTokenizer.from_pretrained(_ENCODER)(words).input_ids
    encoder = AutoModel.from_pretrained(_ENCODER, attn_implementation="eager").bfloat16()
    vectors = torch.zeros(len(words), encoder.config.hidden_size)
    for group in by_length(np.array(list(map(len, pieces))), 1024):
        ids = torch.nn.utils.rnn.pad_sequence([torch.tensor(pieces[word]) for word in group], batch_first=True)
        vectors[group] = (encoder(ids, ids > 0).last_hidden_state.float() * (ids > 0)[..., None]).sum(1)
    return vectors


def _reduced(vectors: torch.Tensor) -> torch.Tensor:
    """The main components, with a mean variance of 1."""
    vectors = normalize(vectors)
    vectors -= vectors.mean(0)
    variances, directions = torch.linalg.eigh(vectors[::4].T.cov())
    return normalize(vectors @ directions[:, -_VECTOR_PART:] / variances[-_VECTOR_PART:] ** 0.25) * _VECTOR_PART**0.5


if __name__ == "__main__":
    main()
