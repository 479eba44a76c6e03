"""The mixture of experts over two real ranks: this worker and a follower, joined by gloo or by NCCL."""

import dataclasses
import gc
import os
import pickle
import subprocess
import sys
import traceback
import unittest
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import NoReturn

import torch
import torch.distributed as dist

from .bench import Bench, Body, Lap, engine
from .decode import request
from .gpu_mixtral import mixtral
from .models import MIXTRAL, Spec

Join = Callable[[int], Body]
_RANKS = 2
# Loads each named package from its file, as the worker did, and then runs the pickled call.
_START = """
import importlib.util, pickle, sys
for name, file in zip(sys.argv[2::2], sys.argv[3::2]):
    spec = importlib.util.spec_from_file_location(name, file)
    sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[name])
pickle.loads(bytes.fromhex(sys.argv[1]))()
"""


def moe(bench: Bench, weights: str, ranks: int, prompt: int) -> Body:
    if (os.cpu_count() or 1) < ranks:
        raise unittest.SkipTest(f"it needs {ranks} cores")
    return _lead(_joining(bench, MIXTRAL, weights, ranks, prompt, graph=False), _forked)


def gpu_moe(bench: Bench, layers: int, graph: bool, weights: str, ranks: int, prompt: int) -> Body:
    if bench.device == "cuda" and torch.cuda.device_count() < ranks:
        raise unittest.SkipTest(f"it needs --gpus {ranks}")
    return _lead(_joining(bench, mixtral(layers), weights, ranks, prompt, graph), _spawned)


def _joining(bench: Bench, spec: Spec, weights: str, ranks: int, prompt: int, graph: bool) -> Join:
    if ranks != _RANKS:
        raise ValueError("this case has one follower, so ranks must be 2")
    for library in ("GLOO", "NCCL"):
        os.environ[f"{library}_SOCKET_IFNAME"] = "lo" if sys.platform == "linux" else "lo0"
    meeting = bench.scratch / f"ranks-{os.getpid()}-{os.urandom(4).hex()}"
    return partial(_join, bench, spec, weights == "int8", prompt, graph, meeting)


def _join(bench: Bench, spec: Spec, int8: bool, prompt: int, graph: bool, meeting: Path, rank: int) -> Body:
    if on_cards := bench.device == "cuda":
        torch.cuda.set_device(rank)
    backend, patience = "nccl" if on_cards else "gloo", timedelta(minutes=5)
    dist.init_process_group(backend, f"file://{meeting}", patience, world_size=_RANKS, rank=rank)
    return request(bench, spec, spec.model(bench, int8=int8, group=dist.group.WORLD), 1, prompt, int8, graph)


def _leave(bodies: list[Body]) -> None:
    """NCCL waits for every graph that captured it to be freed."""
    bodies.clear()
    gc.collect()
    dist.destroy_process_group()


def _lead(join: Join, start: Callable[[Join, int, int], Callable[[], object]]) -> Body:
    inbox, orders = os.pipe()
    wait = start(join, inbox, orders)
    os.close(inbox)
    own = [join(0)]

    def prepare() -> None:
        os.write(orders, b"p")
        own[0].prepare()
        dist.barrier()

    def run(lap: Lap) -> object:
        os.write(orders, b"r")
        return own[0].run(lap)

    def close() -> None:
        os.close(orders)
        _leave(own)
        wait()

    return dataclasses.replace(own[0], prepare=prepare, run=run, close=close)


def _follow(join: Join, inbox: int) -> NoReturn:
    try:
        # OpenMP's threads don't survive a fork.
        torch.set_num_threads(1)
        own = [join(1)]
        while order := os.read(inbox, 1):
            if order == b"p":
                own[0].prepare()
                dist.barrier()
            else:
                own[0].run(lambda name: None)
        _leave(own)
    except BaseException:
        traceback.print_exc()
    os._exit(0)


def _forked(join: Join, inbox: int, orders: int) -> Callable[[], object]:
    if follower := os.fork():
        return partial(os.waitpid, follower, 0)
    os.close(orders)
    _follow(join, inbox)


def _spawned(join: Join, inbox: int, orders: int) -> Callable[[], object]:
    """CUDA doesn't survive a fork, so this follower starts afresh."""
    suite = sys.modules[__name__.removesuffix(".bodies.ranks")]
    packages = [str(word) for each in (engine, suite) for word in (each.__name__, each.__file__)]
    call = pickle.dumps(partial(_follow, join, inbox)).hex()
    return subprocess.Popen([sys.executable, "-c", _START, call, *packages], pass_fds=[inbox]).wait
