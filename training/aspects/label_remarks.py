"""Teaches the teacher remarks, and has it label sentences with cues: python -m training.aspects.label_remarks DATA"""

import json
import random
import time
from pathlib import Path

import click
import numpy as np
import torch
from torch import Tensor

from opinery.text.tokenizer import Tokenizer
from training.aspects.candidates import drawn, real_sentences
from training.aspects.lessons import Lesson
from training.aspects.marked import labelled, renamed
from training.aspects.patterns import patterned_remark
from training.aspects.remark_lessons import TEACHER_LABELS, marked_sentences, resource_lesson
from training.aspects.teacher import Pieces, Teacher, by_length

_BATCH_PIECES, _LEARNING_RATE, _WARM_UP = 320, 1e-3, 0.05
_PATTERNED = 300
_TIMES, _MOST_WORDS = 9, 45  # it labels that many times as many sentences as it learns from


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--work", default="build/aspects", type=Path, help="The folder that holds the teacher.")
@click.option("--start", default="teacher", help="It goes on from START.pt in that folder.")
def main(data: Path, work: Path, start: str) -> None:
    torch.manual_seed(0)
    dice, real, teacher = random.Random(start), real_sentences(data), Teacher()
    teacher.load_state_dict(torch.load(work / f"{start}.pt"), strict=False)
    marked = marked_sentences([sentence for sentences in real.values() for sentence in sentences])
    again = [renamed(s, dice) if dice.random() < 0.4 else s for s in marked if s.marks or dice.random() < 0.4]
    patterned = [renamed(patterned_remark(dice), dice) for _ in range(_PATTERNED)]
    _train(teacher, resource_lesson(marked + again + patterned, repeats=1))
    torch.save(teacher.learned(), work / "remark-teacher.pt")

    texts = [sentence for _, sentence in drawn(real, _TIMES, _MOST_WORDS)]
    known = labelled(texts)
    texts = [text for text in texts if not known.get(text)]
    teacher.quantize(Tokenizer()(dice.sample(texts, 100)))
    logits, _ = teacher.read(Tokenizer()(texts))
    chances = log_chances(torch.from_numpy(logits).float()).exp().numpy()
    np.savez(work / TEACHER_LABELS, texts=json.dumps(texts).encode(), chances=chances)
    click.echo(f"{len(texts)} sentences, {time.process_time():.0f} s")


def log_chances(logits: Tensor) -> Tensor:
    """Of none, praise and complaint. The outputs for aspects are put to this use, since they know polarity."""
    is_remark, polarity = logits[:, -1, 0, :2].log_softmax(1), logits[:, -1, 1, :2].log_softmax(1)
    return torch.cat([is_remark[:, :1], is_remark[:, 1:] + polarity], dim=1)


def _train(teacher: Teacher, lesson: Lesson) -> None:
    pieces, targets = Pieces(lesson.tokens), torch.from_numpy(lesson.targets["resource"]).float().clamp(max=1.5)
    dice = np.random.default_rng(0)
    groups = list(by_length(pieces.lengths + dice.integers(3, size=len(pieces.lengths)), _BATCH_PIECES))
    learned = [weights for weights in teacher.parameters() if weights.requires_grad]
    optimizer = torch.optim.AdamW(learned, betas=(0.9, 0.98), fused=True)
    teacher.train()
    for step, group in enumerate(dice.permutation(len(groups)), 1):
        progress = step / (len(groups) + 1)
        optimizer.param_groups[0]["lr"] = _LEARNING_RATE * min(progress / _WARM_UP, 1 - progress)
        sentences = [pieces.sentence(number) for number in groups[group]]
        wanted = targets[np.concatenate([places for _, places, _ in sentences])]
        loss = -(log_chances(teacher(sentences)[0]) * wanted).sum() / _BATCH_PIECES
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(learned, 1)
        optimizer.step()
        if step % 50 == 0:
            click.echo(f"step {step} of {len(groups)}: {time.process_time():.0f} s")


if __name__ == "__main__":
    main()
