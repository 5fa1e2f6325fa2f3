"""Rounds the student to whole numbers, and measures it on held-out sentences: python -m training.aspects.export DATA"""

import shutil
from pathlib import Path

import click
import numpy as np
import torch
from torch import Tensor

from opinery.base.arrays import Ints
from opinery.model.folder import Model
from opinery.text.builtin.tagger import BuiltinTagger
from opinery.text.opinion_network import (
    CEILING,
    ENTRIES_FILE,
    HEAD,
    LAYERS,
    STATE_UNIT,
    WEIGHT_UNIT,
    WEIGHTS_FILE,
    OpinionNetwork,
)
from training.aspects.measure import found_aspects, softmax, summary
from training.aspects.sets import TRAINED, UNSEEN, development_part
from training.aspects.student import Student


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--work", default="build/aspects", type=Path, help="The folder that holds the student.")
@click.option("--name", default="student", help="Its checkpoint is NAME.pt in that folder.")
@click.option("--out", default="build/aspects/weights", type=Path, help="The folder to write.")
def main(data: Path, work: Path, name: str, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    shutil.copy(work / "entries.txt", out / ENTRIES_FILE)
    np.savez(out / WEIGHTS_FILE, **_arrays(load_student(work, name)))
    model = Model.shipped().with_files({file: (out / file).read_bytes() for file in (ENTRIES_FILE, WEIGHTS_FILE)})
    network, tagger = OpinionNetwork(model), BuiltinTagger(model)
    for domain in *TRAINED, UNSEEN:
        part = development_part(data, domain)
        logits = network(tagger(part.tokens))
        span, polarity = (softmax(logits[head] / STATE_UNIT) for head in ("span", "polarity"))
        click.echo(summary(domain, part, found_aspects(part, span, polarity)))


def load_student(work: Path, name: str) -> Student:
    saved = torch.load(work / f"{name}.pt")
    heads = {key.split(".")[1]: len(weights) for key, weights in saved.items() if key.startswith(HEAD)}
    student = Student(np.load(work / "vectors.npy"), heads, len(saved["hints.bias"]))
    student.load_state_dict(saved)
    return student.eval().requires_grad_(False)


def _arrays(student: Student) -> dict[str, np.ndarray]:
    rows = torch.arange(student.words.num_embeddings)
    words = _whole(student.embed(rows, torch.ones(len(rows))) * STATE_UNIT, np.int8)
    shapes = _whole(student.shapes.weight * STATE_UNIT, np.int16)
    arrays = {"words": words, "shapes": shapes}
    linears = {
        name: (module.weight, module.bias)
        for name, module in student.named_modules()
        if name.startswith(("layers.", "senders.", HEAD))
    }
    largest_state = 127 + int(np.abs(shapes).max()) + len(LAYERS) * CEILING
    for name, (weight, bias) in linears.items():
        weights, biases = _whole(weight.T * WEIGHT_UNIT, np.int16), _whole(bias * WEIGHT_UNIT * STATE_UNIT, np.int32)
        if (largest_state * np.abs(weights).sum(axis=0) + np.abs(biases)).max() >= 2**24:
            raise click.ClickException(f"the weights of {name} are too large for exact sums")
        arrays |= {name: weights, f"{name}.bias": biases}
    return arrays


def _whole(values: Tensor, dtype: type[np.integer]) -> Ints:
    return values.round().numpy().astype(dtype)


if __name__ == "__main__":
    main()
