"""The residual addition and RMSNorm in one launch."""

import torch
import triton
import triton.language as tl
from torch import Tensor

from .overlap import OVERLAP, await_inputs


def add_norm(x: Tensor, update: Tensor | None, weight: Tensor, eps: float) -> tuple[Tensor, Tensor]:
    rows, hidden = x.shape
    total, normed = torch.empty_like(x), torch.empty_like(x)
    tile = triton.next_power_of_2(hidden)
    _add_norm[(rows,)](x, update, weight, total, normed, eps, hidden, tile, num_warps=8, launch_pdl=OVERLAP)
    return total, normed


@triton.jit
def _add_norm(x, update, weight, total, normed, eps, HIDDEN: tl.constexpr, TILE: tl.constexpr):
    columns = tl.arange(0, TILE)
    offsets, inside = tl.program_id(0).to(tl.int64) * HIDDEN + columns, columns < HIDDEN
    gains = tl.load(weight + columns, inside).to(tl.float32)
    await_inputs()
    row = tl.load(x + offsets, inside, other=0).to(tl.float32)
    if update is not None:
        row += tl.load(update + offsets, inside, other=0).to(tl.float32)
    tl.store(total + offsets, row, inside)
    tl.store(normed + offsets, row * tl.rsqrt(tl.sum(row * row) / HIDDEN + eps) * gains, inside)
