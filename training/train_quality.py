"""Learns the shipped quality weights: python -m training.train_quality FILE... --ratings FILE

Each file holds one source's comments, as JSON Lines, gzipped or not. Photos with a `reviewer` stay in one fold.
"""

import gzip
import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import click
import numpy as np
from scipy.stats import spearmanr
from tabulate import tabulate

import opinery.model
from opinery.base.arrays import Bools, Floats, Ints
from opinery.base.events import Comment
from opinery.learning.quality import FOLDS, PULL, learn, predict
from opinery.learning.quality_examples import Examples, normal_scores
from opinery.model.folder import Model
from opinery.photos.quality.clues import ANY_COMMENT
from opinery.photos.quality.score import PRIOR_COMMENTS
from opinery.photos.quality.table import QUALITY_FILE, ClueWeights
from opinery_streams.cli.inputs import ratings_in

_SHIPPED = Path(opinery.model.__file__).parent / "shipped" / "default"
_NOTHING = ClueWeights(np.array([ANY_COMMENT]), np.array([0]))
_MANY_COMMENTS = 5
_ANCHORS = Path(__file__).with_name("quality_anchors.tsv")
_ANCHOR_IMPORTANCE = 30.0


@dataclass
class Corpus:
    examples: Examples
    sources: Ints  # this and the rest: for each photo. The anchors' source and fold are -1.
    targets: Floats
    importance: Floats
    folds: Ints

    def learn(self, wanted: Bools) -> ClueWeights:
        return learn(self.examples, self.targets, self.importance * wanted, _NOTHING, PULL)

    def held_out(self, parts: Ints) -> Floats:
        predicted = np.zeros(len(parts))
        for part in np.unique(parts[parts >= 0]):
            predicted[parts == part] = predict(self.examples, self.learn(parts != part))[parts == part]
        return predicted


@click.command(help=__doc__)
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--ratings", required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--out", default=_SHIPPED, type=Path, help="The folder to write to.")
@click.option("--measure", is_flag=True, help="Print Spearman's rho on held-out photos, and write nothing.")
def main(files: tuple[Path, ...], ratings: Path, out: Path, measure: bool) -> None:
    paths = sorted(files)
    corpus = read_corpus(paths, ratings_in(ratings))
    if measure:
        _report(corpus, [path.name for path in paths])
    else:
        (out / QUALITY_FILE).write_bytes(corpus.learn(np.ones(len(corpus.targets), np.bool_)).as_file())


def read_corpus(paths: list[Path], ratings: dict[str, float]) -> Corpus:
    """A photo that several sources have belongs to the one with the most comments on it, lest it leak."""
    rows = [[row for row in _rows(path) if row["photo"] in ratings] for path in paths]
    counts = Counter((row["photo"], source) for source, found in enumerate(rows) for row in found)
    source_of = dict(key for key, _ in reversed(counts.most_common()))
    kept = [row for source, found in enumerate(rows) for row in found if source_of[row["photo"]] == source]
    anchors = _anchors()
    # An anchor is a photo named after its text, with as many such comments as average ones.
    kept += [{"photo": text, "text": text} for text in anchors] * PRIOR_COMMENTS
    model = Model.shipped().with_files({QUALITY_FILE: _NOTHING.as_file()})
    examples = Examples.read(model, [Comment("", row["photo"], row["text"]) for row in kept])
    photos = np.array(examples.photos)
    sources = np.array([source_of.get(photo, -1) for photo in photos])
    targets = np.array([anchors.get(photo, 0) / 2 for photo in photos])
    importance = np.where(sources < 0, _ANCHOR_IMPORTANCE, examples.comments / (examples.comments + 1))
    sizes = np.bincount(sources[sources >= 0])
    for source, size in enumerate(sizes):
        targets[sources == source] = normal_scores(ratings, photos[sources == source].tolist())
        importance[sources == source] *= np.sqrt(sizes.max() / size)
    group_of = {row["photo"]: row.get("reviewer", row["photo"]) for row in kept}
    groups = [group_of[photo] for photo in photos]
    fold_of = {group: index % FOLDS for index, (group, _) in enumerate(Counter(groups).most_common())}
    folds = np.where(sources < 0, -1, [fold_of[group] for group in groups])
    return Corpus(examples, sources, targets, importance, folds)


def _anchors() -> dict[str, float]:
    lines = [line.split("\t") for line in _ANCHORS.read_text("utf-8").splitlines() if not line.startswith("#")]
    return {text: float(verdict) for verdict, *texts in lines for text in texts}


def _rows(path: Path) -> list[dict[str, str]]:
    content = path.read_bytes()
    return [json.loads(line) for line in (gzip.decompress(content) if path.suffix == ".gz" else content).splitlines()]


def _report(corpus: Corpus, names: list[str]) -> None:
    columns = {"cross-validated": corpus.held_out(corpus.folds)}
    if len(names) > 1:
        columns["source left out"] = corpus.held_out(corpus.sources)
    table = []
    for source, name in enumerate(names):
        for fewest in 1, _MANY_COMMENTS:
            if (part := (corpus.sources == source) & (corpus.examples.comments >= fewest)).sum() > 1:
                figures = [spearmanr(predicted[part], corpus.targets[part])[0] for predicted in columns.values()]
                table.append([name, fewest, part.sum(), *figures])
    click.echo(tabulate(table, ["source", "fewest comments", "photos", *columns], floatfmt=".3f"))


if __name__ == "__main__":
    main()
