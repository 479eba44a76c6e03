"""The suite's models: their shapes, their weights, and the least work that running them takes.

The weights are the suite's own, so no commit can change what is computed by changing how it seeds.
"""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from .bench import Bench, Work, engine, generator


@dataclass(frozen=True)
class Shape:
    """The engine's `Config`, as the suite knows it."""

    layers: int
    experts: int = 0
    vocab: int = 1024
    hidden: int = 256
    width: int = 896
    heads: int = 4
    kv_heads: int = 2
    experts_per_token: int = 2
    rope_base: float = 1e6
    norm_eps: float = 1e-5

    @property
    def kv_size(self) -> int:
        return self.kv_heads * self.hidden // self.heads


@dataclass(frozen=True)
class Spec:
    """`later_layers` scales what the layers after the first add, and `sharpness` the logits."""

    name: str
    shape: Shape
    dtype: torch.dtype
    later_layers: float = 1.0
    sharpness: float = 1.0

    def file(self, bench: Bench) -> str:
        return str(bench.made_once(f"{self.name}.safetensors", lambda path: save_file(self._draw(), path)))

    def weights(self, bench: Bench) -> Mapping[str, Tensor]:
        return load_file(self.file(bench))

    def model(self, bench: Bench, **options: Any) -> "engine.Model":
        config = engine.Config(**asdict(self.shape))
        return engine.Model(config, self.weights(bench), dtype=self.dtype, device=bench.device, **options)

    def tokens(self, batch: int, length: int) -> Tensor:
        return torch.randint(self.shape.vocab, (batch, length), generator=generator(f"{batch} {length}"))

    def work(self, batch: int, new: int, old: int, int8: bool = False) -> Work:
        """Bytes and FLOPs of one pass that adds `new` tokens to `old` ones, counting active weights only."""
        shape, size = self.shape, self.dtype.itemsize
        attention = shape.layers * shape.hidden * (2 * shape.hidden + 2 * shape.kv_size + shape.experts)
        mlp = (
            shape.layers * 3 * shape.hidden * shape.width * (shape.experts_per_token if shape.experts else 1)
        )
        head = shape.vocab * shape.hidden
        cache = batch * (old + new) * shape.layers * 2 * shape.kv_size
        scores = shape.layers * 2 * shape.hidden * new * (old + (new + 1) / 2)
        return Work(
            bytes=size * (attention + head + cache) + (1 if int8 else size) * mlp,
            flops=2 * batch * (new * (attention + mlp) + scores + head),
        )

    def layout(self) -> tuple[dict[str, tuple[int, int, float]], list[str]]:
        """Each matrix's outputs, inputs and gain, and the names of the norms."""
        shape, hidden = self.shape, self.shape.hidden
        matrices = {
            "model.embed_tokens": (shape.vocab, hidden, hidden**0.5),
            "lm_head": (shape.vocab, hidden, self.sharpness),
        }
        norms = ["model.norm"]
        for layer in range(shape.layers):
            prefix, gain = f"model.layers.{layer}", self.later_layers if layer else 1.0
            norms += [f"{prefix}.input_layernorm", f"{prefix}.post_attention_layernorm"]
            # Strong queries make attention selective, so that a fault in it shows in the logits.
            matrices[f"{prefix}.self_attn.q_proj"] = (hidden, hidden, 2.0)
            matrices[f"{prefix}.self_attn.k_proj"] = (shape.kv_size, hidden, 1.0)
            matrices[f"{prefix}.self_attn.v_proj"] = (shape.kv_size, hidden, 1.0)
            matrices[f"{prefix}.self_attn.o_proj"] = (hidden, hidden, gain)
            if shape.experts:
                matrices[f"{prefix}.block_sparse_moe.gate"] = (shape.experts, hidden, 1.0)
            for gate, up, down in feed_forward_names(shape, layer):
                matrices |= {gate: (shape.width, hidden, 1.0), up: (shape.width, hidden, 1.0)}
                matrices[down] = (hidden, shape.width, gain)
        return matrices, norms

    def _draw(self) -> dict[str, Tensor]:
        (matrices, norms), hidden = self.layout(), self.shape.hidden
        weights = {name: 1 + 0.1 * torch.randn(hidden, generator=generator(name)) for name in norms}
        for name, (outputs, inputs, gain) in matrices.items():
            weights[name] = torch.randn(outputs, inputs, generator=generator(name)) * (gain / inputs**0.5)
        return {f"{name}.weight": tensor.to(self.dtype) for name, tensor in weights.items()}


def feed_forward_names(shape: Shape, layer: int) -> list[list[str]]:
    """The gate, up and down matrices of each expert, or of Llama's one MLP."""
    prefix = f"model.layers.{layer}"
    if not shape.experts:
        return [[f"{prefix}.mlp.{part}_proj" for part in ("gate", "up", "down")]]
    experts = (f"{prefix}.block_sparse_moe.experts.{index}" for index in range(shape.experts))
    return [[f"{expert}.w{part}" for part in (1, 3, 2)] for expert in experts]


LLAMA = Spec("llama", Shape(layers=2, width=384, vocab=1536), torch.float32)
MIXTRAL = Spec("mixtral", Shape(layers=2, experts=8), torch.bfloat16)
# The first layer all but decides this model's next token, so that layer alone is a good draft model.
TARGET = Spec("target", Shape(layers=8, width=384), torch.float32, later_layers=0.01, sharpness=64.0)
