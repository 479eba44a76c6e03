"""The Llama and Mixtral forward pass."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import nullcontext
from functools import partial

import torch
import torch.distributed as dist
from torch import Tensor

from .attention import attention
from .cache import Cache
from .config import Config, require_count, shapes
from .layers import load_layer
from .linear import linear
from .moe import feed_forward
from .norm import add_norm


class Model:
    """A model's weights on one device.

    `int8` quantizes the MLP or the experts. `shards` slices their width within this process. With a
    `group`, this rank keeps its own part of the width, and `shards` slices that part further.
    """

    def __init__(
        self,
        config: Config,
        weights: Mapping[str, Tensor],
        *,
        dtype: torch.dtype = torch.bfloat16,
        device: str | torch.device = "cpu",
        int8: bool = False,
        shards: int = 1,
        group: dist.ProcessGroup | None = None,
    ) -> None:
        if dtype not in (torch.bfloat16, torch.float32):
            raise ValueError(f"dtype must be torch.bfloat16 or torch.float32, not {dtype}")
        self.config, self.dtype, self.device, self.group = config, dtype, torch.device(device), group
        if self.device.type == "cuda" and not torch.cuda.is_available():
            raise ValueError("the device is cuda, but torch sees no CUDA card")
        spans = _spans(config.width, shards, group)
        read = partial(self._read, weights, shapes(config))
        self.embedding = read("model.embed_tokens.weight")
        self.layers = [load_layer(config, read, index, int8, spans) for index in range(config.layers)]
        self.norm = read("model.norm.weight")
        self.head = read("lm_head.weight")
        self.device = self.head.device  # "cuda" has now become one particular card

    def _read(self, weights: Mapping[str, Tensor], wanted: dict[str, tuple[int, ...]], name: str) -> Tensor:
        try:
            tensor = weights[name]
        except KeyError:
            raise ValueError(f"the weights lack {name}") from None
        if tensor.shape != wanted[name]:
            raise ValueError(f"{name} has shape {tuple(tensor.shape)}, but the config needs {wanted[name]}")
        return tensor.detach().to(self.device, self.dtype).contiguous()

    def new_cache(self, batch: int, capacity: int) -> Cache:
        return Cache(self.config, batch, capacity, self.dtype, self.device)

    def append(self, cache: Cache, tokens: Tensor, last: int = 1) -> Tensor:
        """Adds [batch, T] tokens to the cache. Returns float32 logits, [batch, last, vocab]."""
        # Triton launches on the current card, whichever one holds the tensors.
        card = torch.cuda.device(self.device) if self.device.type == "cuda" else nullcontext()
        with torch.inference_mode(), card:
            cache.begin(tokens)
            logits = self.forward(cache, tokens, last)
        cache.length += tokens.shape[1]
        return logits.to(torch.float32, copy=True)

    def forward(self, cache: Cache, tokens: Tensor, last: int) -> Tensor:
        config, eps = self.config, self.config.norm_eps
        x, update = self.embedding.index_select(0, tokens.flatten()), None
        for index, layer in enumerate(self.layers):
            x, normed = add_norm(x, update, layer.attention_norm, eps)
            parts = [linear(normed, weight) for weight in layer.qkv]
            qkv = parts[0] if len(parts) == 1 else torch.cat(parts, dim=1)
            update = linear(attention(qkv, cache, index), layer.out)
            x, normed = add_norm(x, update, layer.feed_forward_norm, eps)
            update = feed_forward(normed, layer.router, layer.experts, config.experts_per_token)
            if self.group is not None:
                dist.all_reduce(update, group=self.group)
        _, normed = add_norm(x, update, self.norm, eps)
        if last < tokens.shape[1]:
            normed = normed.view(*tokens.shape, -1)[:, tokens.shape[1] - last :].flatten(0, 1).contiguous()
        return linear(normed, self.head).view(cache.batch, last, config.vocab)


def _spans(width: int, shards: int, group: dist.ProcessGroup | None) -> list[slice]:
    require_count("shards", shards)
    rank, ranks = (0, 1) if group is None else (group.rank(), group.size())
    size, remainder = divmod(width, shards * ranks)
    if remainder:
        raise ValueError(f"a width of {width} doesn't split into {shards * ranks} equal shards")
    return [slice(index * size, (index + 1) * size) for index in range(rank * shards, (rank + 1) * shards)]
