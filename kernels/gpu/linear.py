"""The int8 product on a GPU."""

import torch
from torch import Tensor

from ..linear import Int8
from .product import product, reduce
from .tiles import choose_tiles


def int8_product(x: Tensor, weight: Int8) -> Tensor:
    tiles = choose_tiles(x, len(x), weight.values, gated=False)
    dtype = x.dtype if tiles.splits == 1 else torch.float32
    partial = x.new_empty((tiles.splits, len(x), len(weight.values)), dtype=dtype)
    product(x.contiguous(), weight, partial, tiles)
    return partial[0] if tiles.splits == 1 else reduce(partial, None, x.dtype)
