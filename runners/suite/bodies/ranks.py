"""The mixture of experts over two real ranks: this worker and a forked follower, joined by gloo."""

import dataclasses
import os
import sys
import traceback
import unittest
from typing import NoReturn

import torch
import torch.distributed as dist

from .bench import Bench, Body, Lap
from .decode import request
from .models import MIXTRAL


def moe(bench: Bench, weights: str, ranks: int, prompt: int) -> Body:
    if ranks != 2:
        raise ValueError("this case has one follower, so ranks must be 2")
    if bench.device != "cpu" or (os.cpu_count() or 1) < ranks:
        raise unittest.SkipTest(f"it needs a CPU testbed with {ranks} cores")
    os.environ["GLOO_SOCKET_IFNAME"] = "lo" if sys.platform == "linux" else "lo0"
    meeting = bench.scratch / f"ranks-{os.getpid()}-{os.urandom(4).hex()}"

    def join(rank: int) -> Body:
        dist.init_process_group("gloo", init_method=f"file://{meeting}", rank=rank, world_size=ranks)
        model = MIXTRAL.model(bench, int8=weights == "int8", group=dist.group.WORLD)
        return request(bench, MIXTRAL, model, 1, prompt, weights == "int8")

    def follow() -> NoReturn:
        try:
            os.close(orders)
            # OpenMP's threads don't survive a fork.
            torch.set_num_threads(1)
            body = join(1)
            while order := os.read(inbox, 1):
                if order == b"p":
                    body.prepare()
                    dist.barrier()
                else:
                    body.run(lambda name: None)
        except BaseException:
            traceback.print_exc()
        os._exit(0)

    inbox, orders = os.pipe()
    follower = os.fork() or follow()
    os.close(inbox)
    leader = join(0)

    def prepare() -> None:
        os.write(orders, b"p")
        leader.prepare()
        dist.barrier()

    def run(lap: Lap) -> object:
        os.write(orders, b"r")
        return leader.run(lap)

    def close() -> None:
        os.close(orders)
        dist.destroy_process_group()
        os.waitpid(follower, 0)

    return dataclasses.replace(leader, prepare=prepare, run=run, close=close)
