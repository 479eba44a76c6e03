"""Where weights come from: a seed, or a Hugging Face checkpoint."""

import json
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor

from .config import Config, shapes


class _Seeded(Mapping[str, Tensor]):
    def __init__(self, config: Config, seed: int, dtype: torch.dtype, device: torch.device) -> None:
        self.shapes, self.seed, self.dtype, self.device = shapes(config), seed, dtype, device

    def __getitem__(self, name: str) -> Tensor:
        shape = self.shapes[name]
        generator = torch.Generator(self.device).manual_seed(zlib.crc32(f"{self.seed} {name}".encode()))
        # These deviations keep activations near unit size at any depth.
        mean, deviation = (1.0, 0.1) if len(shape) == 1 else (0.0, shape[1] ** -0.5)
        if name == "model.embed_tokens.weight":
            deviation = 1.0
        return torch.normal(mean, deviation, shape, generator=generator, device=self.device).to(self.dtype)

    def __iter__(self) -> Iterator[str]:
        return iter(self.shapes)

    def __len__(self) -> int:
        return len(self.shapes)


def seeded_weights(
    config: Config, seed: int, *, dtype: torch.dtype = torch.bfloat16, device: str | torch.device = "cpu"
) -> Mapping[str, Tensor]:
    """Random weights, each made on the device when it is asked for. CPU and CUDA draw different numbers."""
    return _Seeded(config, seed, dtype, torch.device(device))


def load_checkpoint(folder: str | Path) -> tuple[Config, Mapping[str, Tensor]]:
    """Reads config.json and memory-maps the safetensors files beside it."""
    folder = Path(folder)
    settings = _read_object(folder / "config.json")
    config = _config(settings)
    index = folder / "model.safetensors.index.json"
    if index.exists():
        files = [folder / name for name in sorted(set(_read_object(index).get("weight_map", {}).values()))]
    else:
        files = sorted(folder.glob("*.safetensors"))
    if not files:
        raise ValueError(f"{folder} holds no .safetensors file")
    weights: dict[str, Tensor] = {}
    for file in files:
        try:
            weights |= load_file(file)
        except (OSError, SafetensorError) as error:
            raise ValueError(f"cannot read {file}: {error}") from error
    if settings.get("tie_word_embeddings") and "model.embed_tokens.weight" in weights:
        weights.setdefault("lm_head.weight", weights["model.embed_tokens.weight"])
    return config, weights


def _read_object(file: Path) -> dict[str, Any]:
    try:
        found = json.loads(file.read_bytes())
    except (OSError, ValueError) as error:
        raise ValueError(f"cannot read {file}: {error}") from error
    if not isinstance(found, dict):
        raise ValueError(f"{file} must hold a JSON object")
    return found


def _config(settings: dict[str, Any]) -> Config:
    kind = settings.get("model_type")
    if kind not in ("llama", "mixtral"):
        raise ValueError(f"the architecture {kind!r} is not supported, only 'llama' and 'mixtral'")
    # transformers 5 moved rope_theta and rope_scaling into rope_parameters.
    rope = settings.get("rope_scaling") or settings.get("rope_parameters") or {}
    if (scaling := rope.get("rope_type", rope.get("type", "default"))) != "default":
        raise ValueError(f"RoPE scaling ({scaling!r}) is not supported")
    for feature in ("attention_bias", "mlp_bias", "sliding_window", "quantization_config"):
        if settings.get(feature):
            raise ValueError(f"config.json sets {feature}, which is not supported")
    if settings.get("hidden_act", "silu") != "silu":
        raise ValueError(f"the activation {settings['hidden_act']!r} is not supported, only 'silu'")
    try:
        config = Config(
            vocab=settings["vocab_size"],
            hidden=settings["hidden_size"],
            width=settings["intermediate_size"],
            layers=settings["num_hidden_layers"],
            heads=settings["num_attention_heads"],
            kv_heads=settings.get("num_key_value_heads") or settings["num_attention_heads"],
            experts=settings["num_local_experts"] if kind == "mixtral" else 0,
            experts_per_token=settings.get("num_experts_per_tok", 2),
            rope_base=rope.get("rope_theta", settings.get("rope_theta", 1e6 if kind == "mixtral" else 1e4)),
            norm_eps=settings["rms_norm_eps"],
        )
    except KeyError as error:
        raise ValueError(f"config.json lacks {error}") from None
    if settings.get("head_dim") not in (None, config.head_size):
        raise ValueError("a head_dim other than hidden_size / num_attention_heads is not supported")
    return config
