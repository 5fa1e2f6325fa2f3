"""Distils the built-in tagger from spaCy's: python -m training.train_tagger FILE..."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from opinery.model.folder import COMMON_FILES, Model
from opinery.text.builtin.embedding_rows import CODE, ENDING, NAME, NUMBER, SYMBOL, EmbeddingRows, kinds
from opinery.text.builtin.lemmas import INFLECTED, Lemmatizer
from opinery.text.builtin.tagger import ENTRIES_FILE, LAYER_FILES, LEMMAS_FILE, ONLY_TAG_FILE, BuiltinTagger
from opinery.text.tags import ADJECTIVES, ADVERBS, NOUNS, VERBS, Tag
from opinery.text.tokens import Tokens
from training.tagger_examples import Examples, sloppy
from training.tagger_fit import fit
from training.tagger_labels import corrected
from training.tagger_teacher import taught

_LEAST_TEXTS = 3  # for a word to be known
_LEAST_WORDS = 25  # for an ending to be known
_WORD_CLASSES = NOUNS, VERBS, ADJECTIVES | ADVERBS
_LEMMAS = {  # where the teacher is wrong, or is right only in Latin
    ("data", Tag.NNS): "data",
    ("media", Tag.NNS): "media",
    ("lenses", Tag.NNS): "lens",
    ("leaves", Tag.NNS): "leaf",
    ("better", Tag.JJR): "good",
}


@click.command(help=__doc__)
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--cache", default="build/taught.npz", type=Path, help="The teacher's tags. Delete it if FILES change.")
@click.option("--out", default=COMMON_FILES, type=Path, help="The folder to write.")
@click.option("--hold-out", multiple=True, help="A file to measure on instead, by its name without extensions.")
@click.option("--epochs", default=8)
def main(files: tuple[Path, ...], cache: Path, out: Path, hold_out: tuple[str, ...], epochs: int) -> None:
    for folder in cache.parent, out:
        folder.mkdir(parents=True, exist_ok=True)
    tokens, source = taught(sorted(files), cache)
    _train(corrected(tokens.select(~np.isin(source, hold_out))), epochs, out)
    tagger = BuiltinTagger(Model({path.name: path.read_bytes() for path in out.glob("tagger-*")}))
    for name in hold_out:
        _report(name, tagger, tokens.select(source == name), corrected(tokens).select(source == name))


def _train(tokens: Tokens, epochs: int, out: Path) -> None:
    random = np.random.default_rng(0)
    embedding = _embedding(tokens)
    examples = Examples(tokens, embedding, random)
    parts = np.array([_parts(embedding, entry) for entry in embedding.entries])
    for name, layer in zip(LAYER_FILES, fit(examples.draw, parts, epochs, random), strict=True):
        np.save(out / name, layer)
    np.save(out / ONLY_TAG_FILE, examples.only_tag)
    for name, lines in (ENTRIES_FILE, embedding.entries), (LEMMAS_FILE, _lemma_exceptions(tokens, embedding)):
        (out / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def _embedding(tokens: Tokens) -> EmbeddingRows:
    spread = len(tokens.vocabulary)
    texts = np.bincount(np.unique(tokens.text * spread + tokens.word) % spread)
    words = tokens.vocabulary.spell(np.flatnonzero(texts >= _LEAST_TEXTS))
    endings = Counter(kind for word in tokens.vocabulary.spell(np.flatnonzero(texts)) for kind in kinds(word))
    common = {kind for kind, count in endings.items() if count >= _LEAST_WORDS}
    return EmbeddingRows([*sorted({"", *words}), NAME, *sorted(common | {NUMBER, CODE, SYMBOL, ENDING})])


def _parts(embedding: EmbeddingRows, entry: str) -> list[int]:
    """A row learns its own vector, and shares those of its longest ending and its last letter."""
    row = embedding.row[entry]
    if row == 0 or entry in (NAME, NUMBER, CODE, SYMBOL, ENDING):
        return [row] * 3
    word = entry.replace(ENDING, "xx")
    return [row, embedding.row_if_unknown(word), embedding.row_if_unknown("xx" + word[-1] if word.isalpha() else word)]


def _lemma_exceptions(tokens: Tokens, embedding: EmbeddingRows) -> list[str]:
    """The teacher's commonest lemma, where it is a known word, and commoner than what the rules give."""
    inflected, spell = tokens.tag_in(INFLECTED), tokens.vocabulary.spell
    tags = map(Tag, tokens.tag[inflected].tolist())
    seen = Counter(zip(spell(tokens.word[inflected]), tags, spell(tokens.lemma[inflected]), strict=True))
    by_rule = Lemmatizer(embedding.row, {}).lemma
    # A word that the teacher left whole was mostly mistagged, or is a typo.
    changed = {(word, tag): lemma for (word, tag, lemma), _ in reversed(seen.most_common()) if lemma != word}
    uses = {tag: Counter(spell(tokens.word[tokens.tag_in(kin - INFLECTED)])) for kin in _WORD_CLASSES for tag in kin}
    exceptions = {
        (word, tag): lemma
        for (word, tag), lemma in changed.items()
        if lemma in embedding.row and ((guess := by_rule(word, tag)) == word or uses[tag][lemma] > uses[tag][guess])
    }
    return sorted(f"{word}\t{tag.name}\t{lemma}" for (word, tag), lemma in (exceptions | _LEMMAS).items())


def _report(name: str, tagger: BuiltinTagger, teacher: Tokens, mended: Tokens) -> None:
    def agreement(truth: Tokens, column: str = "tag") -> str:
        return f"{(getattr(tagger(truth), column) == getattr(truth, column))[~truth.boundary].mean():.3f}"

    corrupted = sloppy(mended, 1, np.random.default_rng(0))
    corrupted = replace(corrupted, form=corrupted.vocabulary.rewrite(str.upper, corrupted.form))
    click.echo(
        f"{name}: {(~teacher.boundary).sum()} tokens, teacher {agreement(teacher)}, corrected {agreement(mended)}, "
        f"corrupted {agreement(corrupted)}, lemmas {agreement(teacher, 'lemma')}"
    )


if __name__ == "__main__":
    main()
