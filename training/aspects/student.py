"""The student on torch, layer for layer as `network.py` runs it."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from opinery.base.arrays import Floats
from opinery.text.opinion_network import CEILING, FADES, FAR, LAYERS, NEAR, SHAPES, STATE_UNIT, WIDTH, clock
from training.aspects.batches import Batch

LARGEST_EMBEDDING = 127 / STATE_UNIT
_DROPOUT = 0.0625
_HINT_WEIGHT = 0.25


class Student(nn.Module):
    def __init__(self, vectors: Floats, heads: dict[str, int], hint_size: int) -> None:
        super().__init__()
        self._vectors, self._classes = torch.from_numpy(vectors).bfloat16(), heads
        self.projection = nn.Linear(vectors.shape[1], WIDTH, bias=False)
        self.words = nn.Embedding.from_pretrained(torch.zeros(len(vectors), WIDTH), freeze=False, sparse=True)
        self.shapes = nn.Embedding.from_pretrained(torch.zeros(SHAPES, WIDTH), freeze=False)
        self.layers = nn.ModuleList(nn.Linear(3 * WIDTH if kind == NEAR else WIDTH, WIDTH) for kind in LAYERS)
        self.senders = nn.ModuleDict({str(n): nn.Linear(WIDTH, WIDTH) for n, kind in enumerate(LAYERS) if kind == FAR})
        self.heads = nn.ModuleDict({head: nn.Linear(WIDTH, classes) for head, classes in heads.items()})
        self.hints = nn.Linear(WIDTH, hint_size)

    def embed(self, rows: Tensor, learned: Tensor) -> Tensor:
        """A projection of the word's pretrained vector, plus what was learned of the word itself."""
        distinct, which = rows.unique(return_inverse=True)
        pretrained = _apply(self.projection, self._vectors.index_select(0, distinct)).float()
        vectors = pretrained.index_select(0, which) + self.words(distinct).index_select(0, which) * learned[:, None]
        return functional.hardtanh(vectors, -LARGEST_EMBEDDING, LARGEST_EMBEDDING)

    def forward(self, batch: Batch) -> Tensor:
        """Each token's last state."""
        rows, learned, shapes = map(torch.from_numpy, (batch.rows, batch.learned, batch.shapes))
        is_word = (rows != 0)[:, None].bfloat16()
        faded = torch.from_numpy(clock(batch.rows == 0) * FADES[:, None]).float() / STATE_UNIT
        states = (self.embed(rows, learned) + self.shapes(shapes)).bfloat16() * is_word
        if self.training:
            states = states * _dropout_mask(len(states))
        for depth, (kind, layer) in enumerate(zip(LAYERS, self.layers, strict=True)):
            if kind == NEAR:
                seen = torch.cat([states.roll(1, 0), states, states.roll(-1, 0)], dim=1)
            else:
                seen = _heard(_rectified(self.senders[str(depth)], states) * is_word, faded)
            states = torch.addcmul(states, _rectified(layer, seen), is_word)
        return states

    def loss(self, batch: Batch) -> Tensor:
        states = self(batch)
        weight, bias = (torch.cat([getattr(head, part) for head in self.heads.values()]) for part in ("weight", "bias"))
        logits = torch.addmm(bias[:, None], weight, states.float().T)
        chances = torch.cat([head.log_softmax(0) for head in logits.split(list(self._classes.values()))])
        errors = (_apply(self.hints, states).float() - torch.from_numpy(batch.hints).float()).square().mean(1)
        of_heads = -(chances.T * torch.from_numpy(batch.targets).float()).sum()
        return (of_heads + _HINT_WEIGHT * errors @ torch.from_numpy(batch.hinted).float()) / len(states)


def _apply(linear: nn.Linear, inputs: Tensor) -> Tensor:
    return functional.linear(inputs, linear.weight.bfloat16(), None if linear.bias is None else linear.bias.bfloat16())


def _rectified(linear: nn.Linear, inputs: Tensor) -> Tensor:
    return functional.hardtanh(_apply(linear, inputs), 0, CEILING / STATE_UNIT)


def _heard(sent: Tensor, faded: Tensor) -> Tensor:
    rightward, leftward = sent.T.float().contiguous().chunk(2)
    from_left = (rightward + faded).cummax(1).values - faded
    from_right = (leftward - faded).flip(1).cummax(1).values.flip(1) + faded
    return torch.cat([from_left, from_right]).bfloat16().T.contiguous()


def _dropout_mask(length: int) -> Tensor:
    """Drawn a byte at a time, since torch's own masks would take longer than a layer."""
    dice = torch.empty(length * WIDTH // 8, dtype=torch.int64).random_(np.iinfo(np.int64).min, None).view(torch.uint8)
    return (dice >= 256 * _DROPOUT).view(length, WIDTH).bfloat16() / (1 - _DROPOUT)
