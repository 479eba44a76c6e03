"""The suite's cases on a GPU, and the metrics that only a GPU has."""

from collections.abc import Iterator

from .catalogue import ROUTINES, TOKEN_METRICS, Entry, Metric, grid

GPU_MEMORY = Metric("peak_gpu_memory", "MB")
GPU_CLOCK = Metric("gpu_clock", "MHz", lower_is_better=False)
BANDWIDTH_SHARE = Metric("bandwidth_share", "%", lower_is_better=False)
KERNEL_TIME = Metric("kernel_time", "ms")

_PROMPTS = [128, 256, 512]
_WEIGHTS = ["bf16", "int8"]


def _mixtral() -> Iterator[Entry]:
    decode = "gpu_mixtral:decode"
    quick = ((True, "bf16", 2, 128), *((True, "int8", 2, prompt) for prompt in _PROMPTS))
    yield from grid(
        "moe", decode, TOKEN_METRICS, quick, graph=[True], weights=_WEIGHTS, shards=[1, 2, 4], prompt=_PROMPTS
    )
    yield from grid(
        "moe", decode, TOKEN_METRICS, graph=[False], weights=_WEIGHTS, shards=[1, 2], prompt=[128]
    )
    yield from grid(
        "moe/ranks", "ranks:gpu_moe", TOKEN_METRICS, graph=[True], weights=_WEIGHTS, ranks=[2], prompt=[128]
    )
    yield from grid("decode", decode, TOKEN_METRICS, graph=[True, False], batch=[1, 2, 4, 8, 16])
    yield from grid("prefill", "gpu_mixtral:first_token", (), ((512,),), prompt=[128, 512, 2048])


def _sampling() -> Iterator[Entry]:
    for routine in ROUTINES:
        name, body = f"sampling/{routine}", f"gpu_sampling:{routine}"
        quick = ((True, 1024, "peaked"),) if routine == "top_k_top_p" else ()
        yield from grid(
            name, body, (), quick, graph=[True], batch=[1, 64, 1024, 8192], input=["flat", "peaked"]
        )
        yield from grid(name, body, graph=[False], batch=[1], input=["peaked"])


def entries(profile: str, layers: int) -> list[Entry]:
    """`layers` is a param, so that models of different depths never share a history."""
    models = [entry._replace(params=entry.params | {"layers": layers}) for entry in _mixtral()]
    return [entry for entry in (*models, *_sampling()) if entry.quick or profile == "full"]
