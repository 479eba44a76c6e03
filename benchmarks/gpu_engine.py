"""The engine at Mixtral-8x7B's shapes on one GPU, beside its bandwidth, torch.compile and transformers."""

import argparse
import importlib
import importlib.util
import statistics
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import torch
import torch.nn.functional as F
import triton
import triton.language as tl
from torch import Tensor

# Hugging Face owns the name `kernels`, so the engine is loaded by path under another.
spec = importlib.util.spec_from_file_location(
    "laptime_engine", Path(__file__).resolve().parents[1] / "kernels/__init__.py"
)
engine = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(engine)
moe = importlib.import_module("laptime_engine.gpu.moe")

MIXTRAL = engine.Config(32000, 4096, 14336, layers=32, heads=32, kv_heads=8, experts=8, rope_base=1e6)
EXPERT_SIZE = 3 * MIXTRAL.hidden * MIXTRAL.width
PROMPT, STEPS, PEER_LAYERS = 256, 32, 8


def milliseconds(work: Callable[[], object], repeats: int = 9) -> float:
    """The median by CUDA events, after a warm-up."""
    work()
    events = [torch.cuda.Event(enable_timing=True) for _ in range(repeats + 1)]
    events[0].record()
    for event in events[1:]:
        work()
        event.record()
    torch.cuda.synchronize()
    return statistics.median(map(torch.cuda.Event.elapsed_time, events, events[1:]))


def alone(graph: torch.cuda.CUDAGraph, repeats: int = 31) -> float:
    """The median of single replays, each after a flush of L2 and with its launch, in milliseconds."""
    filler, times = torch.ones(2**26), []
    for _ in range(repeats):
        start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        filler.sum()
        torch.cuda._sleep(4_000_000)  # About 2 ms, in which the host queues the rest.
        start.record()
        graph.replay()
        end.record()
        end.synchronize()
        times.append(start.elapsed_time(end))
    return statistics.median(times)


def error(found: Tensor, wanted: Tensor) -> float:
    """The median row's relative error: rounding may send a few rows to another expert."""
    return float(((found.float() - wanted).norm(dim=-1) / wanted.norm(dim=-1)).median())


@triton.jit
def _read(data, sums, TILE: tl.constexpr):
    block = tl.program_id(0).to(tl.int64)
    tl.store(sums + block, tl.sum(tl.load(data + block * TILE + tl.arange(0, TILE))))


def read_bandwidth() -> float:
    """Bytes a millisecond: the best of several ways to sum 4 GiB."""
    data, sums = torch.rand(2**30), torch.empty(2**20)
    ways = [data.sum, *(lambda n=n: _read[(len(data) // n,)](data, sums, n) for n in (2048, 8192))]
    return data.nbytes / min(map(milliseconds, ways))


def build(layers: int, **options: object) -> engine.Model:
    config = replace(MIXTRAL, layers=layers)
    return engine.Model(config, engine.seeded_weights(config, 0, device="cuda"), device="cuda", **options)


def engine_experts(x: Tensor, expert: tuple, chosen: Tensor, shares: Tensor) -> Tensor:
    return moe.mix(x, [expert], chosen, shares)


def plain_experts(x: Tensor, expert: tuple, chosen: Tensor, shares: Tensor) -> Tensor:
    """Plain torch, with each product written as a multiplication and a sum."""

    def product(x: Tensor, weight: tuple) -> Tensor:
        return (weight.values[chosen].float() * x[:, :, None].float()).sum(dim=-1) * weight.scales[chosen]

    inner = F.silu(product(x[:, None], expert.gate)) * product(x[:, None], expert.up)
    return (product(inner.to(x.dtype), expert.down) * shares[:, :, None]).sum(dim=1).to(x.dtype)


def linear_experts(x: Tensor, expert: tuple, chosen: Tensor, shares: Tensor) -> Tensor:
    """Plain torch, with `F.linear` on one widened matrix at a time. For one row only."""

    def product(x: Tensor, weight: tuple, index: Tensor) -> Tensor:
        return F.linear(x, weight.values[index][0].to(x.dtype)) * weight.scales[index]

    total = 0
    for index, share in zip(chosen.T, shares.T, strict=True):
        inner = F.silu(product(x, expert.gate, index)) * product(x, expert.up, index)
        total = total + product(inner.to(x.dtype), expert.down, index) * share
    return total.to(x.dtype)


def two_experts(bandwidth: float) -> None:
    (expert,) = build(1, int8=True).layers[0].experts[0]

    def measure(name: str, function: Callable[..., Tensor], rows: int) -> float:
        # Going round all eight experts keeps L2 cold.
        choices = torch.arange(8, dtype=torch.int32).view(4, 1, 2).repeat(1, rows, 1)
        choices = [chosen.clone() for chosen in choices]  # aligned, which spares inductor a copy
        x, shares = torch.randn(rows, MIXTRAL.hidden).bfloat16(), torch.rand(rows, 2)
        for chosen in choices:
            function(x, expert, chosen, shares)
        with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
            outputs = [function(x, expert, chosen, shares) for chosen in choices]
        time = milliseconds(graph.replay, 51) / len(choices)
        off = error(outputs[-1], plain_experts(x.float(), expert, choices[-1], shares))
        if not off < 0.02:
            sys.exit(f"{name} is wrong: its relative error is {off:.3f}")
        with torch.cuda.graph(single := torch.cuda.CUDAGraph()):
            function(x, expert, choices[0], shares)
        cells = (
            f"{each:7.4f} ms {2 * EXPERT_SIZE / each / bandwidth:6.1%}" for each in (time, alone(single))
        )
        print(f"  {name:36}", *cells, sep="   ")
        return time

    print("Two int8 experts and their share of the bandwidth: four calls in a graph, then one")
    ours = {rows: measure(f"engine, rows={rows}", engine_experts, rows) for rows in (1, 2, 4, 8, 16)}
    tuned = {"coordinate_descent_tuning": True}
    widely = tuned | {"coordinate_descent_check_all_directions": True, "max_autotune_pointwise": True}
    peers = {
        "sums": (plain_experts, {}),
        "sums, tuned": (plain_experts, tuned),
        "sums, tuned widely": (plain_experts, widely),
        "linear, tuned": (linear_experts, tuned),
    }
    peer = min(
        measure(f"torch.compile, {name}", torch.compile(function, dynamic=False, options=options), 1)
        for name, (function, options) in peers.items()
    )
    print(f"  {peer / ours[1]:.2f}x torch.compile's best; 16 rows cost {ours[16] / ours[1]:.2f}x one row")


def whole_model(bandwidth: float, text: Tensor, layers: int, int8: bool, shards: int = 1) -> Tensor:
    model = build(layers, int8=int8, shards=shards)
    cache = model.new_cache(1, PROMPT + STEPS)
    replay, eager = engine.Decoder(model, cache, graph=True), engine.Decoder(model, cache)

    def prefill() -> Tensor:
        cache.truncate(0)
        return engine.prefill(model, cache, text[:, :PROMPT])

    def decode(step: Callable[[Tensor], Tensor]) -> Tensor:
        cache.truncate(PROMPT)
        return torch.cat([step(token) for token in text[:, PROMPT:].T])

    first, time = milliseconds(prefill, 5), milliseconds(lambda: decode(replay), 5) / STEPS
    if not torch.equal(logits := decode(replay), decode(eager)):
        sys.exit("The graph's logits differ from the eager ones")
    layer = model.layers[0]
    experts = MIXTRAL.experts_per_token * EXPERT_SIZE * (1 if int8 else 2)
    active = layers * (experts + layer.qkv[0].nbytes + layer.out.nbytes) + model.head.nbytes
    name = f"engine, {layers} layers, {'int8' if int8 else 'bf16'}, shards={shards}"
    print(f"  {name:36} {first:6.1f} ms {time:7.3f} ms  {active / time / bandwidth:6.1%} of the bandwidth")
    return logits


def transformers_model(text: Tensor, ours: Tensor) -> None:
    import transformers

    weights = dict(engine.seeded_weights(replace(MIXTRAL, layers=PEER_LAYERS), 0, device="cuda"))
    config = transformers.MixtralConfig(num_hidden_layers=PEER_LAYERS)
    model = transformers.MixtralForCausalLM.from_pretrained(
        None, config=config, state_dict=weights, dtype=torch.bfloat16, device_map="cuda"
    )
    first = milliseconds(lambda: model(text[:, :PROMPT], logits_to_keep=1), 5)
    cache = model(text[:, :PROMPT]).past_key_values

    def decode() -> Tensor:
        steps = [model(token[None], past_key_values=cache).logits[0] for token in text[:, PROMPT:].T]
        cache.crop(-STEPS)
        return torch.cat(steps).float()

    time, name = milliseconds(decode, 3) / STEPS, f"transformers {transformers.__version__}, eager, bf16"
    print(f"  {name:36} {first:6.1f} ms {time:7.3f} ms  logits differ by {error(ours, decode()):.1%}")


@torch.no_grad()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--layers", type=int, default=32, help="all 32 hold 48 GB of weights")
    layers = parser.parse_args().layers
    if not torch.cuda.is_available():
        parser.error("this needs a CUDA card, and torch sees none")
    torch.manual_seed(0)
    with torch.device("cuda"):
        bandwidth = read_bandwidth()
        print(f"{torch.cuda.get_device_name()}, torch {torch.__version__}, Triton {triton.__version__}")
        print(f"Reads reach {bandwidth / 1e9:.2f} TB/s")
        two_experts(bandwidth)
    text = torch.randint(MIXTRAL.vocab, (1, PROMPT + STEPS), device="cuda")
    print(f"Batch 1: the first token after a prompt of {PROMPT}, then the mean of {STEPS} more")
    for shards in (1, 2, 4):
        whole_model(bandwidth, text, layers, int8=True, shards=shards)
    whole_model(bandwidth, text, PEER_LAYERS, int8=True)
    transformers_model(text, whole_model(bandwidth, text, PEER_LAYERS, int8=False))


if __name__ == "__main__":
    main()
