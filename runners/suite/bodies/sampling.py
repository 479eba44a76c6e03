"""The seven sampling routines and top-k selection, at a real vocabulary."""

import dataclasses
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from . import distributions
from .bench import Bench, Body, Work, engine, generator

VOCAB, K, P = 128_256, 50, 0.9
# A distribution is judged on at least this many draws.
_FEWEST_DRAWS = 16


class _Rows:
    """Flat rows are normalised uniform; peaked ones, like a real model's, are the softmax of 4 x normal."""

    def __init__(self, bench: Bench, batch: int, input: str) -> None:
        def draw() -> Tensor:
            source = generator(f"{input} {batch}")
            if input == "flat":
                uniform = torch.rand(batch, VOCAB, generator=source).clamp_min(1e-9)
                return uniform / uniform.sum(dim=1, keepdim=True)
            return (4 * torch.randn(batch, VOCAB, generator=source)).softmax(dim=1)

        self.bench, self.name = bench, f"{input}-{batch}"
        self.original: Tensor = bench.cached(f"{self.name}.probs", draw)
        self.probs = self.original.to(bench.device, copy=True)

    def kept(self, k: int | None, p: float | None) -> dict[str, Tensor]:
        found: dict[str, Tensor] = self.bench.cached(
            f"{self.name}-{k}-{p}.kept", lambda: distributions.kept(self.original, k, p)
        )
        return found

    def body(self, run: Callable[[], Any], check: Callable[[Any], None], passes: int) -> Body:
        """The least work is one operation on each entry, read once, and written once if rows come back."""
        return Body(lambda lap: run(), check, Work(4 * passes * self.probs.numel(), self.probs.numel()))

    def sampler(self, routine: Callable[..., Tensor], k: int | None, p: float | None) -> Body:
        arguments = [self.probs, *filter(None, (k, p)), engine.sampling.Stream(0, self.bench.device)]
        latest: list[Tensor] = []
        draws: list[list[int]] = []

        def collect() -> None:
            # Kept as tensors, the draws would fragment the heap and make later calls fault in new pages.
            draws.extend(draw.tolist() for draw in latest)
            latest.clear()

        def check(output: None) -> None:
            collect()
            while len(draws) * len(self.probs) < _FEWEST_DRAWS:
                draws.append(routine(*arguments).tolist())
            distributions.check_draws(torch.tensor(draws).T, self.kept(k, p))

        body = self.body(lambda: latest.append(routine(*arguments)), check, passes=1)
        return dataclasses.replace(body, prepare=collect)

    def renormalizer(self, routine: Callable[..., Tensor], k: int | None, p: float | None) -> Body:
        return self.body(
            lambda: routine(self.probs, k or p),
            lambda rows: distributions.check_renormalized(rows.cpu(), self.original, self.kept(k, p)),
            passes=2,
        )


def plain(bench: Bench, **rows: Any) -> Body:
    return _Rows(bench, **rows).sampler(engine.sampling.sampling_from_probs, None, None)


def top_k(bench: Bench, **rows: Any) -> Body:
    return _Rows(bench, **rows).sampler(engine.sampling.top_k_sampling_from_probs, K, None)


def top_p(bench: Bench, **rows: Any) -> Body:
    return _Rows(bench, **rows).sampler(engine.sampling.top_p_sampling_from_probs, None, P)


def top_k_top_p(bench: Bench, **rows: Any) -> Body:
    return _Rows(bench, **rows).sampler(engine.sampling.top_k_top_p_sampling_from_probs, K, P)


def top_k_renorm(bench: Bench, **rows: Any) -> Body:
    return _Rows(bench, **rows).renormalizer(engine.sampling.top_k_renorm_probs, K, None)


def top_p_renorm(bench: Bench, **rows: Any) -> Body:
    return _Rows(bench, **rows).renormalizer(engine.sampling.top_p_renorm_probs, None, P)


def top_k_mask(bench: Bench, **options: Any) -> Body:
    rows = _Rows(bench, **options)
    logits = rows.original.log()
    given = logits.to(bench.device, copy=True)

    def check(masked: Tensor) -> None:
        threshold = bench.cached(f"{rows.name}.kth", lambda: logits.sort().values[:, -K, None].clone())
        if not torch.equal(masked.cpu(), logits.where(logits >= threshold, -torch.inf)):
            raise AssertionError(f"the mask does not keep exactly the {K} largest logits and their ties")

    return rows.body(lambda: engine.sampling.top_k_mask_logits(given, K), check, passes=2)


def top_k_select(bench: Bench, **options: Any) -> Body:
    rows = _Rows(bench, **options)

    def check(selected: tuple[Tensor, Tensor]) -> None:
        values, indices = (each.cpu() for each in selected)
        largest = bench.cached(f"{rows.name}.top", lambda: rows.original.sort().values[:, -K:].flip(1))
        distributions.check_selection(values, indices, rows.original, largest)

    return rows.body(lambda: engine.sampling.top_k(rows.probs, K), check, passes=1)
