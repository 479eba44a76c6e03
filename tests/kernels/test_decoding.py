"""However tokens reach the cache, the logits are the same."""

import pytest
import torch

from laptime_engine import Decoder, generate, prefill


def whole(model, prompt):
    return prefill(model, model.new_cache(*prompt.shape), prompt)


@pytest.mark.parametrize("chunk", [1, 4, 20, 100])
def test_chunked_equals_whole(build, prompt, error, chunk):
    model = build()
    cache = model.new_cache(3, 30)
    assert error(prefill(model, cache, prompt, chunk), whole(model, prompt)) < 1e-5
    assert cache.length == 21


def test_batched_equals_single(build, prompt):
    model = build()
    singles = [generate(model, row[None], 8) for row in prompt]
    assert torch.equal(generate(model, prompt, 8), torch.cat(singles))


@pytest.mark.parametrize(
    ("held", "changed", "length", "computed"),
    [
        (0, None, 21, 21),
        (15, None, 21, 6),
        (21, None, 21, 1),
        (21, None, 10, 1),
        (21, 7, 21, 14),
        (21, 0, 21, 21),
    ],
)
def test_reuse_computes_only_what_is_new(build, prompt, error, monkeypatch, held, changed, length, computed):
    model = build()
    cache = model.new_cache(3, 21)
    for tokens in prompt.T[:held]:
        Decoder(model, cache)(tokens)
    prompt = prompt[:, :length].clone()
    if changed is not None:
        prompt[1, changed] = (prompt[1, changed] + 1) % 96
    wanted, forward, sizes = whole(model, prompt), model.forward, []
    monkeypatch.setattr(model, "forward", lambda *args: sizes.append(args[1].shape[1]) or forward(*args))
    assert error(prefill(model, cache, prompt, reuse=True), wanted) < 1e-5
    assert (sizes, cache.length) == ([computed], length)


def test_truncate_rewinds(build, prompt, error):
    model = build()
    cache = model.new_cache(3, 21)
    prefill(model, cache, torch.cat([prompt[:, :10], prompt[:, 10:].flip(1)], dim=1))
    cache.truncate(10)
    assert error(Decoder(model, cache)(prompt[:, 10]), whole(model, prompt[:, :11])) < 1e-5


def test_generate_feeds_back_what_the_sampler_chose(build, prompt):
    model = build()
    tokens = generate(model, prompt, 4, sampler=lambda logits: logits.neg_().argmax(dim=1).int())
    for step in range(4):
        assert torch.equal(
            tokens[:, step], whole(model, torch.cat([prompt, tokens[:, :step]], dim=1)).argmin(1)
        )


@pytest.mark.parametrize("config", ["llama"], indirect=True)
@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda m, c, p: prefill(m, c, p, chunk=2), "42 tokens overflow the cache, whose capacity is 21"),
        (lambda m, c, p: prefill(m, c, p.flip(1).repeat(1, 2), reuse=True), "overflow"),
        (lambda m, c, p: Decoder(m, c)(p[:, 0]), "22 tokens overflow"),
        (lambda m, c, p: Decoder(m, c)(p), r"shape \[3\]"),
        (lambda m, c, p: Decoder(m, c)(torch.tensor([0, -1, 0])), "token -1 is outside"),
        (lambda m, c, p: Decoder(m, c, graph=True), "CUDA"),
        (lambda m, c, p: prefill(m, c, p[:2]), "2 sequences"),
        (lambda m, c, p: prefill(m, c, p[0]), "must have shape"),
        (lambda m, c, p: prefill(m, c, p[:, :0]), "must have shape"),
        (lambda m, c, p: prefill(m, c, p.float()), "int64"),
        (lambda m, c, p: prefill(m, c, p * 0 + 96), "token 96 is outside"),
        (lambda m, c, p: prefill(m, c, p, chunk=0), "chunk must be"),
        (lambda m, c, p: c.truncate(22), "holds 21"),
        (lambda m, c, p: c.truncate(-1), "length must be"),
        (lambda m, c, p: m.new_cache(0, 4), "batch must be"),
        (lambda m, c, p: generate(m, p, 0), "count must be"),
    ],
)
def test_bad_input_is_named_and_loses_nothing(build, prompt, call, message):
    model = build()
    cache = model.new_cache(3, 21)
    prefill(model, cache, prompt)
    with pytest.raises(ValueError, match=message):
        call(model, cache, prompt)
    assert cache.length == 21
    assert torch.equal(cache.tokens, prompt)


def test_a_cache_of_another_model_is_refused(build, prompt):
    with pytest.raises(ValueError, match="another shape, dtype or device"):
        prefill(build(), build(dtype=torch.bfloat16).new_cache(3, 21), prompt)
