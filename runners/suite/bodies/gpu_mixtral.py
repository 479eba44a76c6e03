"""Prefill and decode at Mixtral-8x7B's real layer shapes, with weights that are made on the device."""

import itertools
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import torch
from torch import Tensor

from .bench import Bench, Body, Lap, Work, engine
from .decode import request
from .models import Shape, Spec
from .reference import check_logits

SHAPE = Shape(layers=32, experts=8, vocab=32_000, hidden=4096, width=14_336, heads=32, kv_heads=8)
# Rounding may send any one prompt's last token to another expert, so the check needs several.
PROMPTS = 8


class _Drawn(Mapping[str, Tensor]):
    """Each tensor is drawn when it is read, so the engine and the reference need no second copy."""

    def __init__(self, spec: Spec, device: str) -> None:
        self.dtype, self.device = spec.dtype, device
        self.matrices, self.norms = spec.layout()

    def __getitem__(self, key: str) -> Tensor:
        name = key.removesuffix(".weight")
        source = torch.Generator(self.device).manual_seed(zlib.crc32(name.encode()))
        if name in self.norms:
            size, mean, deviation = [self.matrices["lm_head"][1]], 1.0, 0.1
        else:
            outputs, inputs, gain = self.matrices[name]
            size, mean, deviation = [outputs, inputs], 0.0, gain / inputs**0.5
        return torch.empty(size, dtype=self.dtype, device=self.device).normal_(
            mean, deviation, generator=source
        )

    def __iter__(self) -> Iterator[str]:
        return (f"{name}.weight" for name in (*self.norms, *self.matrices))

    def __len__(self) -> int:
        return len(self.norms) + len(self.matrices)


@dataclass(frozen=True)
class DeviceSpec(Spec):
    def weights(self, bench: Bench) -> Mapping[str, Tensor]:
        return _Drawn(self, bench.device)

    def work(self, batch: int, new: int, old: int, int8: bool = False) -> Work:
        """Many rows read more experts than one row does: as many as even routing would reach."""
        shape, least = self.shape, super().work(batch, new, old, int8)
        reached = shape.experts * (1 - (1 - shape.experts_per_token / shape.experts) ** (batch * new))
        expert = 3 * shape.hidden * shape.width * (1 if int8 else self.dtype.itemsize)
        return least._replace(bytes=least.bytes + shape.layers * (reached - shape.experts_per_token) * expert)


def mixtral(layers: int) -> Spec:
    # The later layers together add the same share at any depth, so that one tolerance fits every depth.
    later = 0.25 / max(layers - 1, 1) ** 0.5
    return DeviceSpec(f"mixtral-{layers}", replace(SHAPE, layers=layers), torch.bfloat16, later_layers=later)


def decode(
    bench: Bench,
    layers: int,
    graph: bool,
    weights: str = "int8",
    shards: int = 1,
    prompt: int = 128,
    batch: int = 1,
) -> Body:
    spec, int8 = mixtral(layers), weights == "int8"
    return request(bench, spec, spec.model(bench, int8=int8, shards=shards), batch, prompt, int8, graph)


def first_token(bench: Bench, layers: int, prompt: int) -> Body:
    spec = mixtral(layers)
    model, tokens = spec.model(bench, int8=True), spec.tokens(PROMPTS, prompt).to(bench.device)
    cache, turns = model.new_cache(1, prompt), itertools.cycle(enumerate(tokens.split(1)))

    def run(lap: Lap) -> tuple[int, Tensor]:
        index, row = next(turns)
        cache.truncate(0)
        return index, engine.prefill(model, cache, row)

    def check(answers: list[tuple[int, Tensor]]) -> None:
        logits = dict(answers)
        check_logits(bench, spec, tokens, torch.stack([logits[index] for index in range(PROMPTS)]), last=1)

    return Body(run, check, spec.work(1, prompt, 0, int8=True), steps=PROMPTS)
