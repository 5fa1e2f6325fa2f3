"""Distils the student from the teacher's labels and people's: python -m training.aspects.train_student DATA"""

import time
from pathlib import Path

import click
import numpy as np
import torch

from opinery.text.builtin.embedding_rows import EmbeddingRows
from training.aspects.batches import Batches
from training.aspects.lessons import aspect_lessons
from training.aspects.student import Student

_MATRIX_RATE, _WORD_RATE, _OTHER_RATE = 2e-3, 6e-3, 2e-3
_WARM_UP, _COOL_DOWN = 0.02, 0.9  # parts of the run


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--work", default="build/aspects", type=Path, help="The folder that holds the labels and the words.")
@click.option("--name", default="student", help="Its checkpoint is NAME.pt in that folder.")
@click.option("--start", type=Path, help="A checkpoint to go on from, which may have fewer heads.")
@click.option("--epochs", default=20)
def main(data: Path, work: Path, name: str, start: Path | None, epochs: int) -> None:
    torch.manual_seed(0)
    embedding_rows = EmbeddingRows((work / "entries.txt").read_text(encoding="utf-8").splitlines())
    batches = Batches(aspect_lessons(data, work / "labels"), embedding_rows)
    student = Student(np.load(work / "vectors.npy"), batches.heads, batches.hint_size)
    if start:
        student.load_state_dict(torch.load(start), strict=False)
    train(student, batches, epochs, work / f"{name}.pt")


def train(student: Student, batches: Batches, epochs: int, checkpoint: Path) -> None:
    random, steps = np.random.default_rng(0), epochs * batches.per_epoch

    def pace(step: int) -> float:
        return min((step + 1) / steps / _WARM_UP, 1, (1 - step / steps) / _COOL_DOWN)

    optimizers = _optimizers(student)
    schedules = [torch.optim.lr_scheduler.LambdaLR(optimizer, pace) for optimizer in optimizers]
    for epoch in range(1, epochs + 1):
        losses = []
        for batch in batches.epoch(random):
            loss = student.loss(batch)
            student.zero_grad()
            loss.backward()
            for stepped in *optimizers, *schedules:
                stepped.step()
            losses.append(loss.item())
        torch.save(student.state_dict(), checkpoint)
        click.echo(f"epoch {epoch}: loss {np.mean(losses):.4f}, {time.process_time():.0f} s")


def _optimizers(student: Student) -> list[torch.optim.Optimizer]:
    matrices = [linear.weight for linear in (student.projection, *student.layers, *student.senders.values())]
    others = [weights for weights in student.parameters() if weights not in {*matrices, student.words.weight}]
    return [
        torch.optim.Muon(matrices, _MATRIX_RATE, weight_decay=0.03, adjust_lr_fn="match_rms_adamw"),
        torch.optim.SparseAdam([student.words.weight], _WORD_RATE, eps=1e-5),
        torch.optim.Adam(others, _OTHER_RATE, fused=True),
    ]


if __name__ == "__main__":
    main()
