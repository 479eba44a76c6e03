"""Time to the first token."""

import json
import shutil
from pathlib import Path

import torch
from torch import Tensor

from .bench import Bench, Body, Lap, engine
from .models import LLAMA
from .reference import check_logits


def first_token(bench: Bench, prompt: int, chunk: int | None = None) -> Body:
    model, tokens = LLAMA.model(bench), LLAMA.tokens(1, prompt).to(bench.device)
    cache = model.new_cache(1, prompt)
    return Body(
        prepare=lambda: cache.truncate(0),
        run=lambda lap: engine.prefill(model, cache, tokens, chunk=chunk),
        check=lambda logits: _check(bench, tokens, logits),
        work=LLAMA.work(1, prompt, 0),
    )


def cached_prefix(bench: Bench, prompt: int, cached: int) -> Body:
    """Two prompts that share a prefix take turns, as in a chat whose last message is edited."""
    model, tokens = LLAMA.model(bench), LLAMA.tokens(2, prompt).to(bench.device)
    tokens[1, :cached] = tokens[0, :cached]
    tokens[1, cached] = (tokens[0, cached] + 1) % LLAMA.shape.vocab
    prompts = list(tokens.split(1))
    cache = model.new_cache(1, prompt)
    engine.prefill(model, cache, prompts[0])
    work = LLAMA.work(1, prompt - cached, cached)
    return Body(
        prepare=prompts.reverse,
        run=lambda lap: engine.prefill(model, cache, prompts[0], reuse=True),
        check=lambda logits: _check(bench, prompts[0], logits),
        work=work,
    )


def load(bench: Bench, prompt: int) -> Body:
    """Mapping a checkpoint, and the first request, which pays for touching its pages. The file is cached."""
    folder = bench.made_once("checkpoint", lambda path: _write_checkpoint(bench, path))
    tokens = LLAMA.tokens(1, prompt).to(bench.device)

    def run(lap: Lap) -> Tensor:
        model = engine.Model(*engine.load_checkpoint(folder), dtype=torch.float32, device=bench.device)
        lap("load_time")
        logits = engine.prefill(model, model.new_cache(1, prompt), tokens)
        lap("first_request")
        return logits

    work = LLAMA.work(1, prompt, 0)
    return Body(run, lambda logits: _check(bench, tokens, logits), work)


def _check(bench: Bench, tokens: Tensor, logits: Tensor) -> None:
    check_logits(bench, LLAMA, tokens, logits[:, None], last=1)


def _write_checkpoint(bench: Bench, folder: Path) -> None:
    shape = LLAMA.shape
    settings = {
        "model_type": "llama",
        "vocab_size": shape.vocab,
        "hidden_size": shape.hidden,
        "intermediate_size": shape.width,
        "num_hidden_layers": shape.layers,
        "num_attention_heads": shape.heads,
        "num_key_value_heads": shape.kv_heads,
        "rope_theta": shape.rope_base,
        "rms_norm_eps": shape.norm_eps,
    }
    folder.mkdir(exist_ok=True)
    (folder / "config.json").write_text(json.dumps(settings))
    shutil.copy(LLAMA.file(bench), folder / "model.safetensors")
