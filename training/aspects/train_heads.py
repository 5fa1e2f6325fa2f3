"""Teaches the student its further heads, and goes on with its aspects: python -m training.aspects.train_heads DATA"""

import json
from pathlib import Path

import click
import numpy as np
import torch

from opinery.text.builtin.embedding_rows import EmbeddingRows
from training.aspects.batches import Batches
from training.aspects.candidates import real_sentences
from training.aspects.lessons import aspect_lessons
from training.aspects.opinion_lessons import add_silver_opinions, opinion_lessons
from training.aspects.remark_lessons import TEACHER_LABELS, add_silver_remarks, remark_lessons, teacher_lesson
from training.aspects.student import Student
from training.aspects.train_student import train


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--work", default="build/aspects", type=Path, help="The folder that holds the labels and the student.")
@click.option("--name", default="reader", help="Its checkpoint is NAME.pt in that folder.")
@click.option("--without", multiple=True, help="A domain that the resource head must not learn from.")
@click.option("--epochs", default=10)
def main(data: Path, work: Path, name: str, without: tuple[str, ...], epochs: int) -> None:
    torch.manual_seed(0)
    real = [s for domain, sentences in real_sentences(data).items() if domain not in without for s in sentences]
    lessons, shards, allowed = aspect_lessons(data, work / "labels"), sorted(work.glob("labels/reviews-*")), set(real)
    for lesson, shard in zip(lessons[-len(shards) :], shards, strict=True):
        with np.load(shard) as saved:
            sentences = [" ".join(text.split()) for text in json.loads(saved["texts"].item())]
        add_silver_remarks(lesson, [sentence if sentence in allowed else None for sentence in sentences])
        add_silver_opinions(lesson, sentences)
    lessons.append(teacher_lesson(work / TEACHER_LABELS, real))
    embedding_rows = EmbeddingRows((work / "entries.txt").read_text(encoding="utf-8").splitlines())
    batches = Batches(lessons + remark_lessons(real) + opinion_lessons(), embedding_rows)
    student = Student(np.load(work / "vectors.npy"), batches.heads, batches.hint_size)
    student.load_state_dict(torch.load(work / "student.pt"), strict=False)
    train(student, batches, epochs, work / f"{name}.pt")


if __name__ == "__main__":
    main()
