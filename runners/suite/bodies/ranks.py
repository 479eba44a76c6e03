"""The mixture of experts over real ranks: this worker and forked followers, joined by gloo on loopback."""

import dataclasses
import os
import sys
import traceback
import unittest
from typing import NoReturn

import torch
import torch.distributed as dist

from .bench import Bench, Body
from .decode import request
from .models import MIXTRAL


def moe(bench: Bench, weights: str, ranks: int, prompt: int) -> Body:
    if bench.device != "cpu" or (os.cpu_count() or 1) < ranks:
        raise unittest.SkipTest(f"it needs a CPU testbed with {ranks} cores")
    os.environ["GLOO_SOCKET_IFNAME"] = "lo" if sys.platform == "linux" else "lo0"
    meeting = bench.scratch / f"ranks-{os.getpid()}-{os.urandom(4).hex()}"

    def join(rank: int) -> Body:
        dist.init_process_group("gloo", init_method=f"file://{meeting}", rank=rank, world_size=ranks)
        model = MIXTRAL.model(bench, int8=weights == "int8", group=dist.group.WORLD)
        return request(bench, MIXTRAL, model, 1, prompt, weights == "int8")

    def follow(rank: int) -> NoReturn:
        try:
            os.close(orders)
            # OpenMP's threads don't survive a fork.
            torch.set_num_threads(1)
            body = join(rank)
            while os.read(inbox, 1):
                body.prepare()
                dist.barrier()
                body.run(lambda name: None)
        except BaseException:
            traceback.print_exc()
        os._exit(0)

    inbox, orders = os.pipe()
    followers = [os.fork() or follow(rank) for rank in range(1, ranks)]
    os.close(inbox)
    leader = join(0)

    def prepare() -> None:
        os.write(orders, bytes(ranks - 1))
        leader.prepare()
        dist.barrier()

    def close() -> None:
        os.close(orders)
        dist.destroy_process_group()
        for pid in followers:
            os.waitpid(pid, 0)

    return dataclasses.replace(leader, prepare=prepare, close=close)
