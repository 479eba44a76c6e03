"""Launch configurations for the matrix product. They depend on shapes alone, so two runs never differ."""

from typing import NamedTuple

from torch import Tensor


class Tiles(NamedTuple):
    rows: int
    outputs: int
    inputs: int
    splits: int  # programs that share one output's sum
    warps: int
    stages: int


def choose_tiles(x: Tensor, rows: int, values: Tensor, gated: bool) -> Tiles:
    """`rows` is how many of x's rows one matrix should expect."""
    if x.itemsize == 4:
        return Tiles(16 if rows <= 16 else 32, 32, 32, 1 if gated else 4, 4, 2)
    if rows <= 16:
        return Tiles(16, 32, 256 // values.itemsize, 1 if gated else 4, 2, 3)
    return Tiles(64, 64, 128 // x.itemsize, 1, 4, 3)
