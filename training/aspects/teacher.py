"""RoBERTa with low-rank adapters, arranged to be quick on a processor that has bfloat16."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from opinery.base.arrays import Floats, Ints, ranges
from opinery.text.tokens import Tokens
from training.aspects.sets import CONVENTIONS, sentence_spans

PRETRAINED = "FacebookAI/roberta-base"
WIDTH = 768
_LAYERS, _FROZEN_LAYERS, _ATTENTION_HEADS = 10, 3, 12  # the top two layers serve mostly to guess masked words
_RANK = 16
_MOST_WORD_PIECES, _MOST_PIECES = 4, 510
_DROPOUT = 0.1


class Pieces:
    """The sentences of some `Tokens`, in RoBERTa's word pieces."""

    def __init__(self, tokens: Tokens) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(PRETRAINED)
        spread, strings = len(tokens.vocabulary), tokens.vocabulary.strings
        pairs, pair = np.unique(tokens.form * spread + tokens.word, return_inverse=True)
        spellings = [_spelling(strings[both // spread], strings[both % spread]) for both in pairs.tolist()]
        split = [ids[:_MOST_WORD_PIECES] for ids in self._tokenizer(spellings, add_special_tokens=False).input_ids]
        sizes = np.array(list(map(len, split)))
        self._ids = np.concatenate(split).astype(np.int64)[ranges((np.cumsum(sizes) - sizes)[pair], sizes[pair])]
        self._first = np.cumsum(sizes[pair]) - sizes[pair]
        self._starts, self._words = sentence_spans(tokens)
        self.lengths = np.minimum(self._first[self._starts + self._words] - self._first[self._starts], _MOST_PIECES) + 2

    def sentence(self, number: int) -> tuple[Ints, Ints, Ints]:
        """Its pieces, the places of its tokens, and the first piece of each token."""
        places = self._starts[number] + np.arange(self._words[number])
        first, size = self._first[places], self.lengths[number] - 2
        ids = np.r_[self._tokenizer.bos_token_id, self._ids[first[0] : first[0] + size], self._tokenizer.eos_token_id]
        return ids, places, np.minimum(first - first[0], size) + 1


def _spelling(form: str, word: str) -> str:
    """Spaces are made regular, because some sets have them before punctuation."""
    spelling = form if form.lower() == word and not (form.isupper() and len(form) > 3) else word
    return spelling if spelling[:1] in ".,!?;:)'" else f" {spelling}"


def by_length(lengths: Ints, budget: int) -> Iterator[Ints]:
    """Groups of like length, each of which fills about `budget` places when it is padded."""
    order, start = np.argsort(lengths, kind="stable"), 0
    for end, length in enumerate(lengths[order].tolist(), 1):
        if (end - start) * length >= budget or end == len(order):
            yield order[start:end]
            start = end


class Teacher(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        pretrained = AutoModel.from_pretrained(PRETRAINED, add_pooling_layer=False).requires_grad_(False)
        self.embeddings = pretrained.embeddings
        self.layers = nn.ModuleList(
            _Layer(layer, adapted=depth >= _FROZEN_LAYERS)
            for depth, layer in enumerate(pretrained.encoder.layer[:_LAYERS])
        )
        self.norm = nn.BatchNorm1d(WIDTH, affine=False, momentum=0.02)  # a few dimensions dwarf the others
        self.shared = nn.Linear(WIDTH, 6)
        self.own = nn.Linear(WIDTH, 6 * len(CONVENTIONS))
        for output in self.shared, self.own:
            nn.init.zeros_(output.weight)

    def forward(self, sentences: list[tuple[Ints, Ints, Ints]]) -> tuple[Tensor, Tensor]:
        """For each token: its logits, by convention, then span or polarity, then class; and its last state."""
        ids, _, firsts = zip(*sentences, strict=True)
        padding = self.embeddings.padding_idx
        padded = nn.utils.rnn.pad_sequence(list(map(torch.from_numpy, ids)), batch_first=True, padding_value=padding)
        states, mask = self.embeddings(padded).bfloat16(), (padded != padding)[:, None, None]
        for layer in self.layers:
            states = layer(states, mask)
        firsts = np.concatenate([first + number * padded.shape[1] for number, first in enumerate(firsts)])
        states = self.norm(states.flatten(0, 1)[firsts].float())
        noisy = functional.dropout(states, _DROPOUT, self.training) / 4
        return self.shared(noisy).view(-1, 1, 2, 3) + self.own(noisy).view(len(noisy), -1, 2, 3) / 2, states

    def learned(self) -> dict[str, Tensor]:
        frozen = {name for name, weights in self.named_parameters() if not weights.requires_grad}
        return {name: weights for name, weights in self.state_dict().items() if name not in frozen}

    def quantize(self, sample: Tokens) -> None:
        """From now on it multiplies bytes, which is faster. `sample` shows how large each input gets."""
        linears = [module for module in self.modules() if isinstance(module, _Linear)]
        hooks = [linear.register_forward_pre_hook(_Linear.note_peaks) for linear in linears]
        self.read(sample)
        for linear, hook in zip(linears, hooks, strict=True):
            hook.remove()
            linear.quantize()

    @torch.no_grad()
    def read(self, tokens: Tokens, projection: Tensor | None = None) -> tuple[Floats, Floats]:
        """Each token's logits, and its projected state."""
        projection = torch.zeros(WIDTH, 0) if projection is None else projection
        self.eval()
        pieces = Pieces(tokens)
        logits = np.zeros((len(tokens), len(CONVENTIONS), 2, 3), np.float16)
        projected = np.zeros((len(tokens), projection.shape[1]), np.float16)
        for group in by_length(pieces.lengths, 512):
            sentences = [pieces.sentence(number) for number in group]
            places = np.concatenate([places for _, places, _ in sentences])
            answers, states = self(sentences)
            logits[places], projected[places] = answers.numpy(), (states @ projection).numpy()
        return logits, projected


class _Layer(nn.Module):
    def __init__(self, layer: Any, adapted: bool) -> None:
        super().__init__()
        attention = layer.attention.self
        self.attend = _Linear([attention.query, attention.key, attention.value], adapted)
        self.merge = _Linear([layer.attention.output.dense], adapted)
        self.widen = _Linear([layer.intermediate.dense], adapted)
        self.narrow = _Linear([layer.output.dense], adapted)
        self.first_norm, self.second_norm = layer.attention.output.LayerNorm, layer.output.LayerNorm

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        query, key, value = self.attend(states).unflatten(2, (3, _ATTENTION_HEADS, -1)).permute(2, 0, 3, 1, 4)
        attended = functional.scaled_dot_product_attention(query, key, value, mask).transpose(1, 2).flatten(2)
        states = self.first_norm(states + self.merge(attended))
        return self.second_norm(states + self.narrow(functional.gelu(self.widen(states))))


class _Linear(nn.Module):
    """Frozen weights, laid out once for the processor, and a learned low-rank change to them."""

    def __init__(self, parts: list[nn.Linear], adapted: bool) -> None:
        super().__init__()
        self._weight = torch.cat([part.weight for part in parts])
        self._bias = torch.cat([part.bias for part in parts]).bfloat16()
        self._packed, self._transposed = _pack(self._weight), _pack(self._weight.T)
        self._in_bytes: _ByteProduct | None = None
        outputs, inputs = self._weight.shape
        self._peaks = torch.full((inputs,), 0.1)
        self.down = nn.Parameter(torch.randn(inputs, _RANK) / inputs**0.5 / 2) if adapted else None
        self.up = nn.Parameter(torch.zeros(_RANK, outputs)) if adapted else None

    def forward(self, inputs: Tensor) -> Tensor:
        if self._in_bytes:
            return self._in_bytes(inputs)
        product = _FrozenProduct.apply(inputs, self._packed, self._transposed, self._bias)
        return product if self.down is None else product + inputs @ self.down.bfloat16() @ self.up.bfloat16()

    def note_peaks(self, arguments: tuple[Tensor]) -> None:
        self._peaks = self._peaks.maximum(arguments[0].abs().amax((0, 1)))

    @torch.no_grad()
    def quantize(self) -> None:
        weight = self._weight if self.down is None else self._weight + (self.down @ self.up).T
        self._in_bytes = _ByteProduct(weight, self._bias, self._peaks)


class _ByteProduct:
    """Part of each input's range is moved into its weights, so that a few large inputs don't blur the others."""

    def __init__(self, weight: Tensor, bias: Tensor, peaks: Tensor) -> None:
        self._smoothing, self._bias = (peaks**-0.6).bfloat16(), bias
        weight = weight / self._smoothing
        self._scales = weight.abs().amax(1) / 127
        self._zeros = torch.zeros(len(weight), dtype=torch.long)
        rounded = (weight / self._scales[:, None]).round().to(torch.int8)
        self._packed = torch.ops.onednn.qlinear_prepack(rounded, [512, weight.shape[1]])

    def __call__(self, inputs: Tensor) -> Tensor:
        inputs = inputs * self._smoothing
        scale = inputs.abs().amax(-1, keepdim=True) / 126
        rounded = inputs.div_(scale).round_().to(torch.int8).view(torch.uint8).bitwise_xor_(128)  # adds 128
        product = torch.ops.onednn.qlinear_pointwise(
            rounded, 1.0, 128, self._packed, self._scales, self._zeros, None, 1.0, 0, torch.bfloat16, "none", [], ""
        )
        return torch.addcmul(self._bias, product, scale, out=product)


class _FrozenProduct(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, packed: Tensor, transposed: Tensor, bias: Tensor) -> Tensor:
        context.transposed = transposed
        return _multiply(inputs, packed, bias)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None, None]:
        return _multiply(gradient.contiguous(), context.transposed, None), None, None, None


def _pack(weight: Tensor) -> Tensor:
    return torch.ops.mkldnn._reorder_linear_weight(weight.bfloat16().contiguous(), 512)


def _multiply(inputs: Tensor, packed: Tensor, bias: Tensor | None) -> Tensor:
    return torch.ops.mkldnn._linear_pointwise(inputs, packed, bias, "none", [], "")
