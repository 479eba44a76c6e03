"""The answers that the engine is held to: a plain float32 forward pass with no cache and no tricks."""

import zlib
from collections.abc import Mapping

import torch
from torch import Tensor

from .bench import Bench
from .models import Shape, Spec, feed_forward_names

# A position's logits may be this far off, relative to their length. bfloat16 and int8 together cost about 2%.
TOLERANCE = {torch.float32: 0.02, torch.bfloat16: 0.06}
# Rounding can tip a near tie between two experts, and then that position rightly differs.
MOST_REROUTED = 0.25
MOST_REROUTED_IN_ONE_SEQUENCE = 0.5
# What each block adds is followed in this many of the logits.
_FOLLOWED = 1024


class _Widened:
    """Weights in float32, one at a time: a whole model of them may not fit."""

    def __init__(self, weights: Mapping[str, Tensor]) -> None:
        self.weights = weights

    def __getitem__(self, name: str) -> Tensor:
        return self.weights[f"{name}.weight"].float()


def expected_logits(bench: Bench, spec: Spec, tokens: Tensor, last: int) -> tuple[Tensor, Tensor]:
    """The logits after each of the last tokens, [batch, last, vocab], and each block's part in the first few.

    A block is a layer's attention or its feed-forward. The parts are [batch, last, block, logit].
    """
    tokens = tokens.cpu()

    def compute() -> list[Tensor]:
        weights = _Widened(spec.weights(bench))
        with torch.device(bench.device):
            rows = [_forward(spec.shape, weights, row.to(bench.device), last) for row in tokens]
        return [torch.stack(column) for column in zip(*rows, strict=True)]

    key = zlib.crc32(str(tokens.tolist()).encode())
    logits, parts = bench.cached(f"{spec.name}-{key}-{last}.logits", compute)
    return logits, parts


def check_logits(bench: Bench, spec: Spec, tokens: Tensor, logits: Tensor, last: int) -> None:
    expected, parts = expected_logits(bench, spec, tokens, last)
    if logits.shape != expected.shape:
        raise AssertionError(f"the logits have shape {list(logits.shape)}, not {list(expected.shape)}")
    if not logits.isfinite().all():
        raise AssertionError("the logits are not all finite")
    difference = logits.float().cpu() - expected
    errors = difference.norm(dim=-1) / expected.norm(dim=-1)
    off = errors > TOLERANCE[spec.dtype]
    if off.float().mean() > (MOST_REROUTED if spec.shape.experts else 0):
        raise AssertionError(
            f"the logits are {errors[off].median():.0%} off the reference "
            f"at {int(off.sum())} of {off.numel()} positions"
        )
    share, sequence = off.float().mean(dim=1).max(dim=0)
    if last > 1 and share > MOST_REROUTED_IN_ONE_SEQUENCE:
        raise AssertionError(
            f"sequence {sequence}'s logits are off the reference at {share:.0%} of its positions"
        )
    _check_blocks(difference, parts)


def _check_blocks(difference: Tensor, parts: Tensor) -> None:
    """One block of a deep model adds less than the tolerance. But rounding never points against its part."""
    lacking = -(parts * difference[:, :, None, :_FOLLOWED]).sum(dim=-1) / parts.square().sum(dim=-1)
    share, block = lacking.flatten(0, 1).median(dim=0).values.max(dim=0)
    if share > 0.5:
        layer, kind = divmod(int(block), 2)
        raise AssertionError(
            f"the logits lack what layer {layer}'s {('attention', 'feed-forward')[kind]} adds"
        )


def _forward(shape: Shape, weights: _Widened, tokens: Tensor, last: int) -> tuple[Tensor, Tensor]:
    def size(x: Tensor) -> Tensor:
        return (x.square().mean(-1, keepdim=True) + shape.norm_eps).sqrt()

    def norm(x: Tensor, name: str) -> Tensor:
        return x / size(x) * weights[name]

    x, added = weights["model.embed_tokens"][tokens], []
    for layer in range(shape.layers):
        prefix = f"model.layers.{layer}"
        attended = _attention(shape, weights, f"{prefix}.self_attn", norm(x, f"{prefix}.input_layernorm"))
        x = x + attended
        fed = _feed_forward(shape, weights, layer, norm(x, f"{prefix}.post_attention_layernorm"))
        x = x + fed
        added += [attended[-last:], fed[-last:]]
    x, head = x[-last:], weights["lm_head"] * weights["model.norm"]
    parts = torch.stack(added, dim=1) / size(x)[:, None] @ head[:_FOLLOWED].T
    return (x / size(x) @ head.T).cpu(), parts.cpu()


def _attention(shape: Shape, weights: _Widened, prefix: str, x: Tensor) -> Tensor:
    length, size = len(x), shape.hidden // shape.heads
    angles = torch.arange(length)[:, None] * shape.rope_base ** (-torch.arange(0, size, 2) / size)

    def heads(part: str) -> Tensor:
        split = (x @ weights[f"{prefix}.{part}_proj"].T).view(length, -1, size).transpose(0, 1)
        return split.repeat_interleave(shape.heads // len(split), dim=0)

    def rotated(vectors: Tensor) -> Tensor:
        turned = torch.complex(*vectors.chunk(2, dim=-1)) * torch.polar(torch.ones_like(angles), angles)
        return torch.cat([turned.real, turned.imag], dim=-1)

    scores: Tensor = rotated(heads("q")) @ rotated(heads("k")).transpose(1, 2) / size**0.5
    future = torch.ones(length, length, dtype=torch.bool).triu(1)
    mixed = scores.masked_fill(future, -torch.inf).softmax(dim=-1) @ heads("v")
    return mixed.transpose(0, 1).reshape(length, -1) @ weights[f"{prefix}.o_proj"].T


def _feed_forward(shape: Shape, weights: _Widened, layer: int, x: Tensor) -> Tensor:
    shares = torch.ones(len(x), 1)
    if shape.experts:
        scores = (x @ weights[f"model.layers.{layer}.block_sparse_moe.gate"].T).softmax(dim=-1)
        top = scores.topk(shape.experts_per_token)
        shares = torch.zeros_like(scores).scatter(
            1, top.indices, top.values / top.values.sum(1, keepdim=True)
        )
    total = torch.zeros_like(x)
    for share, (gate, up, down) in zip(shares.T, feed_forward_names(shape, layer), strict=True):
        rows = x[share > 0]
        inner = torch.nn.functional.silu(rows @ weights[gate].T) * (rows @ weights[up].T)
        total[share > 0] += share[share > 0, None] * (inner @ weights[down].T)
    return total
