"""CUDA graphs, on a real card."""

import pytest
import torch
import torch.distributed as dist

from laptime_engine import Decoder, generate, prefill, speculate

pytestmark = pytest.mark.gpu


@pytest.mark.parametrize(("batch", "int8", "shards"), [(1, True, 2), (3, True, 2), (3, False, 1)])
def test_replays_equal_eager_steps_after_a_rewind(build, prompt, batch, int8, shards):
    model = build(dtype=torch.bfloat16, device="cuda", int8=int8, shards=shards)
    cache, prompt = model.new_cache(batch, 100), prompt[:batch].cuda()
    replay, eager = Decoder(model, cache, graph=True), Decoder(model, cache)
    prefill(model, cache, prompt)
    for length, steps in ((21, prompt.repeat(1, 3).T), (5, prompt.flip(1).T)):
        cache.truncate(length)
        found = torch.stack([replay(tokens) for tokens in steps])
        cache.truncate(length)
        assert torch.equal(found, torch.stack([eager(tokens) for tokens in steps]))


def test_a_full_cache_stops_the_replay(build, prompt):
    model = build(device="cuda")
    cache = model.new_cache(3, 21)
    replay = Decoder(model, cache, graph=True)
    prefill(model, cache, prompt)
    with pytest.raises(ValueError, match="overflow"):
        replay(prompt[:, 0])


def test_tokens_equal_those_of_the_cpu(build, prompt):
    model, wanted = build(device="cuda"), generate(build(), prompt, 12)
    assert generate(model, prompt, 12, graph=True).tolist() == wanted.tolist()
    result = speculate(model, model, prompt[:1], 12, min_draft=1, max_draft=4, min_probability=0)
    assert result.tokens.tolist() == wanted[:1].tolist()


@pytest.mark.parametrize("config", ["mixtral"], indirect=True)
def test_a_graph_captures_an_nccl_group_of_one(build, prompt, monkeypatch):
    monkeypatch.setenv("NCCL_SOCKET_IFNAME", "lo")
    dist.init_process_group("nccl", store=dist.HashStore(), rank=0, world_size=1)
    try:
        found = generate(build(device="cuda", group=dist.group.WORLD), prompt, 6, graph=True)
    finally:
        dist.destroy_process_group()
    assert found.tolist() == generate(build(), prompt, 6).tolist()
