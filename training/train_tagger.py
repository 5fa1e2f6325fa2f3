"""Distils the built-in tagger from spaCy's: python -m training.train_tagger FILE..."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from opinery.arrays import Ints
from opinery.text.builtin.lemmas import INFLECTED, Lemmatizer
from opinery.text.builtin.lexicon import CODE, ENDING, NAME, NUMBER, SYMBOL, Lexicon, kinds
from opinery.text.builtin.network import windows
from opinery.text.builtin.tagger import LAYERS, SHIPPED_WEIGHTS, UNSURE, BuiltinTagger
from opinery.text.tags import COMMON_NOUNS, NOUNS, Tag
from opinery.text.tokens import Tokens
from training.tagger_fit import fit
from training.tagger_labels import corrected, sloppy
from training.tagger_teacher import taught

_LEAST_TEXTS = 3  # for a word to be known
_LEAST_WORDS = 25  # for an ending to be known
_LEAST_USES, _LEAST_SHARE = 50, 0.995  # for a word to have only one tag
_SLOPPY_SHARE = 0.3
_DROPOUT = 1.5  # a word that is used n times is hidden with the odds _DROPOUT : n
_MADE_UP_NOUNS = 0.06  # the share of common nouns that get another word's ending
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
@click.option("--out", default=SHIPPED_WEIGHTS, type=Path, help="The folder to write.")
@click.option("--hold-out", multiple=True, help="A file to measure on instead, by its name without extensions.")
@click.option("--epochs", default=8)
def main(files: tuple[Path, ...], cache: Path, out: Path, hold_out: tuple[str, ...], epochs: int) -> None:
    for folder in cache.parent, out:
        folder.mkdir(parents=True, exist_ok=True)
    tokens, source = taught(sorted(files), cache)
    _train(corrected(tokens.select(~np.isin(source, hold_out))), epochs, out)
    for name in hold_out:
        _report(name, BuiltinTagger(out), tokens.select(source == name), corrected(tokens).select(source == name))


def _train(tokens: Tokens, epochs: int, out: Path) -> None:
    random = np.random.default_rng(0)
    lexicon = _lexicon(tokens)
    name_row = lexicon.row[NAME]
    rows = lexicon.rows(tokens)
    counts = np.zeros((len(lexicon.entries), len(Tag)))
    np.add.at(counts, (rows, tokens.tag), 1)
    uses = counts.sum(axis=1)
    sure = (uses >= _LEAST_USES) & (counts.max(axis=1) >= _LEAST_SHARE * uses) & (np.arange(len(uses)) < name_row)
    only_tag = np.where(sure, counts.argmax(axis=1), UNSURE).astype(np.uint8)
    parts = np.array([_parts(lexicon, entry) for entry in lexicon.entries])
    plain = np.array([row for entry, row in lexicon.row.items() if entry.startswith(ENDING) and _is_bare(entry)])
    plurals = np.array([row for entry, row in lexicon.row.items() if entry.startswith(ENDING) and _is_plural(entry)])

    def examples() -> tuple[Ints, Ints]:
        copy = sloppy(tokens, _SLOPPY_SHARE, random)
        rows = lexicon.rows(copy)
        hidden = (rows > 0) & (rows < name_row) & (random.random(len(rows)) < _DROPOUT / (_DROPOUT + uses[rows]))
        rows[hidden] = np.where(copy.tag_in(NOUNS - COMMON_NOUNS), name_row, parts[rows, 1])[hidden]
        for tag, endings in (Tag.NN, plain), (Tag.NNS, plurals):
            made_up = np.flatnonzero((copy.tag == tag) & (random.random(len(rows)) < _MADE_UP_NOUNS))
            rows[made_up] = random.choice(endings, len(made_up))
        places = np.flatnonzero(only_tag[rows] == UNSURE)
        return np.ascontiguousarray(windows(rows, places).T), copy.tag[places]

    for name, layer in zip([*LAYERS, "only_tag"], [*fit(examples, parts, epochs, random), only_tag], strict=True):
        np.save(out / f"{name}.npy", layer)
    for name, lines in ("entries.txt", lexicon.entries), ("lemmas.tsv", _lemma_exceptions(tokens, lexicon)):
        (out / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def _is_plural(ending: str) -> bool:
    return ending.endswith("s") and not ending.endswith("ss")


def _is_bare(ending: str) -> bool:
    return not ending.endswith(("s", "ed", "ing", "ly", "est"))


def _lexicon(tokens: Tokens) -> Lexicon:
    spread = len(tokens.vocabulary)
    texts = np.bincount(np.unique(tokens.text * spread + tokens.word) % spread)
    words = tokens.vocabulary.spell(np.flatnonzero(texts >= _LEAST_TEXTS))
    endings = Counter(kind for word in tokens.vocabulary.spell(np.flatnonzero(texts)) for kind in kinds(word))
    common = {kind for kind, count in endings.items() if count >= _LEAST_WORDS}
    return Lexicon([*sorted({"", *words}), NAME, *sorted(common | {NUMBER, CODE, SYMBOL, ENDING})])


def _parts(lexicon: Lexicon, entry: str) -> list[int]:
    """A row learns its own vector, and shares those of its longest ending and its last letter."""
    row = lexicon.row[entry]
    if row == 0 or entry in (NAME, NUMBER, CODE, SYMBOL, ENDING):
        return [row] * 3
    word = entry.replace(ENDING, "xx")
    return [row, lexicon.row_if_unknown(word), lexicon.row_if_unknown("xx" + word[-1] if word.isalpha() else word)]


def _lemma_exceptions(tokens: Tokens, lexicon: Lexicon) -> list[str]:
    """The teacher's commonest lemma, where it is a known word and the rules give another."""
    inflected, spell = tokens.tag_in(INFLECTED), tokens.vocabulary.spell
    tags = map(Tag, tokens.tag[inflected].tolist())
    seen = Counter(zip(spell(tokens.word[inflected]), tags, spell(tokens.lemma[inflected]), strict=True))
    by_rule = Lemmatizer(lexicon.row, {}).lemma
    # A word that the teacher left whole was mostly mistagged, or is a typo.
    changed = {(word, tag): lemma for (word, tag, lemma), _ in reversed(seen.most_common()) if lemma != word}
    return sorted(
        f"{word}\t{tag.name}\t{lemma}"
        for (word, tag), lemma in (changed | _LEMMAS).items()
        if lemma in lexicon.row and lemma != by_rule(word, tag)
    )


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
