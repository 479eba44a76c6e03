"""Answers a question with the reference engine, from a Hugging Face chat checkpoint."""

import argparse
import importlib.util
import sys
from pathlib import Path

import torch
from huggingface_hub import snapshot_download
from transformers import AutoTokenizer

# Hugging Face owns the name `kernels`, so the engine is loaded by path under another.
spec = importlib.util.spec_from_file_location(
    "laptime_engine", Path(__file__).resolve().parents[1] / "kernels/__init__.py"
)
engine = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(engine)


def answer(checkpoint: str, question: str, limit: int, device: str, int8: bool) -> str:
    if not Path(checkpoint).is_dir():
        checkpoint = snapshot_download(checkpoint, allow_patterns=["*.json", "*.jinja", "*.safetensors"])
    model = engine.Model(*engine.load_checkpoint(checkpoint), device=device, int8=int8)
    tokenizer = AutoTokenizer.from_pretrained(checkpoint)
    chat = [{"role": "user", "content": question}]
    prompt = torch.tensor([tokenizer.apply_chat_template(chat, add_generation_prompt=True)["input_ids"]])

    cache = model.new_cache(batch=1, capacity=prompt.shape[1] + limit)
    decode = engine.Decoder(model, cache, graph=model.device.type == "cuda")
    token, tokens = engine.prefill(model, cache, prompt).argmax(dim=1), []
    while len(tokens) < limit and int(token) != tokenizer.eos_token_id:
        tokens.append(int(token))
        token = decode(token).argmax(dim=1)
    return tokenizer.decode(tokens)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("question")
    parser.add_argument(
        "--checkpoint", default="HuggingFaceTB/SmolLM2-135M-Instruct", help="a name or a folder"
    )
    parser.add_argument("--limit", type=int, default=80, help="the most tokens to generate")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--int8", action="store_true")
    try:
        print(answer(**vars(parser.parse_args())))
    except (OSError, ValueError) as error:
        parser.error(str(error))
