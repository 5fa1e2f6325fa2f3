"""Has the teacher label reviews, a shard at a time: python -m training.aspects.label DATA

Shards that are already there are kept, so a second run with more `--shards` adds to the first.
"""

import json
import time
from pathlib import Path

import click
import numpy as np
import torch

from opinery.text.clean import clean
from opinery.text.tokenizer import Tokenizer
from opinery.text.tokens import Tokens
from training.aspects.sample import best_first, review_texts
from training.aspects.sets import ELECTRONICS, training_part
from training.aspects.teacher import WIDTH, Teacher

_SHARD_SENTENCES = 5000
_HINT_SIZE = 48
_SAMPLE_SENTENCES = 500


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--work", default="build/aspects", type=Path, help="The folder that holds the teacher.")
@click.option("--shards", default=21, help=f"Each has {_SHARD_SENTENCES} review sentences.")
def main(data: Path, work: Path, shards: int) -> None:
    parts = {name: training_part(data, name) for name in ELECTRONICS}
    sentences = best_first(review_texts(data), list(parts.values()))
    teacher, sample = Teacher(), Tokenizer()(sentences[:_SAMPLE_SENTENCES])
    teacher.load_state_dict(torch.load(work / "teacher.pt"), strict=False)
    teacher.quantize(sample.select(sample.text < 100))
    projection = _main_directions(teacher, sample)

    jobs = {name: [clean(row["text"]) for row in part.rows] for name, part in parts.items()}
    jobs |= {f"reviews-{shard:03}": sentences[shard * _SHARD_SENTENCES :][:_SHARD_SENTENCES] for shard in range(shards)}
    (work / "labels").mkdir(exist_ok=True)
    for name, texts in jobs.items():
        if not (file := work / "labels" / f"{name}.npz").exists():
            logits, hints = teacher.read(Tokenizer()(texts), projection)
            np.savez(work / "partial.npz", texts=json.dumps(texts).encode(), logits=logits, hints=hints)
            (work / "partial.npz").rename(file)
            click.echo(f"{name}: {len(logits)} tokens, {time.process_time():.0f} s")


def _main_directions(teacher: Teacher, sample: Tokens) -> torch.Tensor:
    """Projects the teacher's states to hints: the few numbers that say most of them, with a mean variance of 1."""
    states = torch.from_numpy(teacher.read(sample, torch.eye(WIDTH))[1][~sample.boundary]).float()
    variances, directions = torch.linalg.eigh(states.T.cov())
    return directions[:, -_HINT_SIZE:] / variances[-_HINT_SIZE:].mean().sqrt()


if __name__ == "__main__":
    main()
