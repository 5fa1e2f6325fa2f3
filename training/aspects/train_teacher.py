"""Fine-tunes the teacher on people's labels: python -m training.aspects.train_teacher DATA"""

import time
from pathlib import Path

import click
import numpy as np
import torch
from torch.nn.functional import cross_entropy

from opinery.base.arrays import Ints
from training.aspects.blend import blended
from training.aspects.measure import found_aspects, summary
from training.aspects.sets import (
    BEGIN,
    TRAINED,
    UNKNOWN,
    UNSEEN,
    Labelled,
    development_part,
    training_part,
)
from training.aspects.teacher import Pieces, Teacher, by_length

# How many times each set is read in each round. Electronics come last, and so weigh most.
_SHARES = {
    "laptop": (1, 1, 1, 1, 1),
    "phone": (0.5, 0.5, 0.5, 0.5, 1),
    "gadget": (0.3, 0.3, 0.4, 0.4, 0.4),
    "hotel": (0.2, 0.2, 0.2, 0.2, 0.2),
    "restaurant": (0.4, 0.3, 0.2, 0.15, 0.1),
}
_PLAIN_SHARE = {"gadget": 0.5, "hotel": 0.4}  # of sentences without aspects, since many of them were just skipped
_BATCH_PIECES = 384
_LEARNING_RATE, _WARM_UP = 1.2e-3, 0.04


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--work", default="build/aspects", type=Path, help="The folder for the teacher and its checkpoints.")
def main(data: Path, work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(0)
    teacher = Teacher()
    _train(teacher, [training_part(data, name) for name in TRAINED], work / "teacher-checkpoint.pt")
    torch.save(teacher.learned(), work / "teacher.pt")
    for name in *TRAINED, UNSEEN:
        part = development_part(data, name)
        logits, _ = teacher.read(part.tokens)
        click.echo(summary(name, part, found_aspects(part, *blended(logits))))


def _train(teacher: Teacher, parts: list[Labelled], checkpoint: Path) -> None:
    pieces = [Pieces(part.tokens) for part in parts]
    batches = _batches(parts, pieces, np.random.default_rng(0))
    learned = [weights for weights in teacher.parameters() if weights.requires_grad]
    optimizer = torch.optim.AdamW(learned, betas=(0.9, 0.98), fused=True)
    done, losses = 0, []
    if checkpoint.exists():
        done, weights, moments, random_state = torch.load(checkpoint)
        teacher.load_state_dict(weights, strict=False)
        optimizer.load_state_dict(moments)
        torch.set_rng_state(random_state)
    teacher.train()
    for step, batch in enumerate(batches[done:], done + 1):
        progress = step / (len(batches) + 1)
        optimizer.param_groups[0]["lr"] = _LEARNING_RATE * min(progress / _WARM_UP, 1 - progress)
        loss = _loss(teacher, parts, pieces, batch)
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(learned, 1)
        optimizer.step()
        losses.append(loss.item())
        if step % 50 == 0 or step == len(batches):
            torch.save((step, teacher.learned(), optimizer.state_dict(), torch.get_rng_state()), checkpoint)
            click.echo(f"step {step} of {len(batches)}: loss {np.mean(losses[-50:]):.3f}, {time.process_time():.0f} s")


def _batches(parts: list[Labelled], pieces: list[Pieces], random: np.random.Generator) -> list[Ints]:
    """Each batch has a row for each sentence: its set, and its number there."""
    rounds: list[list[tuple[int, int]]] = [[] for _ in _SHARES["laptop"]]
    for source, (name, part) in enumerate(zip(TRAINED, parts, strict=True)):
        has_aspect = np.add.reduceat(part.span == BEGIN, np.flatnonzero(part.tokens.boundary)[:-1]) > 0
        kept = np.flatnonzero(has_aspect | (random.random(len(has_aspect)) < _PLAIN_SHARE.get(name, 1)))
        queue = np.concatenate([random.permutation(kept) for _ in rounds])
        ends = (np.cumsum(_SHARES[name]) * len(kept)).astype(int)
        for sentences, numbers in zip(rounds, np.split(queue, ends), strict=False):
            sentences += [(source, number) for number in numbers]
    batches = []
    for sentences in map(random.permutation, rounds):
        lengths = np.array([pieces[source].lengths[number] for source, number in sentences])
        groups = list(by_length(lengths, _BATCH_PIECES))
        batches += [sentences[groups[number]] for number in random.permutation(len(groups))]
    return batches


def _loss(teacher: Teacher, parts: list[Labelled], pieces: list[Pieces], batch: Ints) -> torch.Tensor:
    sentences = [pieces[source].sentence(number) for source, number in batch]
    labels = [
        (np.full(len(places), source), parts[source].span[places], parts[source].polarity[places])
        for (source, _), (_, places, _) in zip(batch, sentences, strict=True)
    ]
    source, span, polarity = torch.from_numpy(np.concatenate(labels, axis=1))
    logits, _ = teacher(sentences)
    own, pooled = logits[torch.arange(len(source)), source], logits[:, -1]

    def loss(answers: torch.Tensor) -> torch.Tensor:
        of_span = cross_entropy(answers[:, 0], span, ignore_index=UNKNOWN, reduction="sum")
        of_polarity = cross_entropy(
            answers[:, 1], polarity, ignore_index=UNKNOWN, reduction="sum", label_smoothing=0.03
        )
        return (of_span + of_polarity) / _BATCH_PIECES

    return 0.7 * loss(own) + 0.3 * loss(pooled)


if __name__ == "__main__":
    main()
