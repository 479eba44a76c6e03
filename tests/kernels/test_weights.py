"""Checkpoints that transformers saved give the logits that transformers gives."""

import json

import pytest
import torch

from laptime_engine import Config, Decoder, Model, load_checkpoint, prefill, seeded_weights


def save(folder, kind="llama", max_shard_size="1GB", **settings):
    import transformers

    config = transformers.AutoConfig.for_model(
        kind,
        vocab_size=96,
        hidden_size=64,
        intermediate_size=128,
        num_hidden_layers=2,
        num_attention_heads=4,
        num_key_value_heads=2,
        initializer_range=0.15,
        rope_parameters={"rope_type": "default", "rope_theta": 500.0},
        **settings,
    )
    torch.manual_seed(0)
    peer = transformers.AutoModelForCausalLM.from_config(config).eval().requires_grad_(False)
    for name, weight in peer.named_parameters():
        if "norm" in name:
            weight.normal_(1, 0.2)
    peer.save_pretrained(folder, max_shard_size=max_shard_size)
    return peer


def edit(folder, **changes):
    file = folder / "config.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | changes))


@pytest.mark.parametrize(
    "settings",
    [
        {"kind": "llama"},
        {"kind": "llama", "tie_word_embeddings": True},
        {"kind": "mixtral", "max_shard_size": "500KB"},
        {"kind": "mixtral", "num_local_experts": 5, "num_experts_per_tok": 3},
    ],
    ids=str,
)
def test_logits_match_transformers(tmp_path, prompt, error, settings):
    wanted = save(tmp_path, **settings)(prompt).logits
    assert (len(list(tmp_path.glob("*.safetensors"))) > 1) == ("max_shard_size" in settings)
    model = Model(*load_checkpoint(tmp_path), dtype=torch.float32)
    cache = model.new_cache(*prompt.shape)
    found = [prefill(model, cache, prompt[:, :16]), *map(Decoder(model, cache), prompt[:, 16:].T)]
    assert error(torch.stack(found, dim=1), wanted[:, 15:]) < 1e-5


def test_the_older_spelling_of_the_rope_base(tmp_path):
    save(tmp_path)
    edit(tmp_path, rope_parameters=None, rope_scaling=None, rope_theta=123.0)
    assert load_checkpoint(tmp_path)[0].rope_base == 123


def test_dense_weights_are_not_copied(tmp_path):
    save(tmp_path)
    config, weights = load_checkpoint(tmp_path)
    model = Model(config, weights, dtype=torch.float32)
    layer = model.layers[0]
    used = [model.embedding, model.head, *layer.qkv, layer.out, *layer.experts[0][0]]
    assert {tensor.data_ptr() for tensor in used} <= {tensor.data_ptr() for tensor in weights.values()}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"model_type": "gpt2"}, "architecture 'gpt2'"),
        ({"rope_scaling": {"type": "linear", "factor": 2}}, "RoPE scaling .'linear'"),
        ({"rope_parameters": {"rope_type": "llama3"}}, "RoPE scaling .'llama3'"),
        ({"attention_bias": True}, "attention_bias"),
        ({"sliding_window": 16}, "sliding_window"),
        ({"hidden_act": "gelu"}, "gelu"),
        ({"head_dim": 32}, "head_dim"),
        ({"num_key_value_heads": 3}, "multiple of kv_heads"),
        ({"hidden_size": "64"}, "hidden must be a whole number"),
        ({"num_hidden_layers": 3}, "lack model.layers.2"),
        ({"intermediate_size": 64}, r"gate_proj.weight has shape \(128, 64\)"),
    ],
)
def test_unsupported_checkpoints_are_refused(tmp_path, changes, message):
    save(tmp_path)
    edit(tmp_path, **changes)
    with pytest.raises(ValueError, match=message):
        Model(*load_checkpoint(tmp_path))


@pytest.mark.parametrize("name", ["config.json", "model.safetensors"])
def test_a_cut_or_missing_file_is_named(tmp_path, name):
    save(tmp_path)
    file = tmp_path / name
    file.write_bytes(file.read_bytes()[:-40])
    with pytest.raises(ValueError, match=f"cannot read .*{name}"):
        load_checkpoint(tmp_path)
    file.unlink()
    with pytest.raises(ValueError, match=f"{file.suffix}"):
        load_checkpoint(tmp_path)


def test_seeded_weights_depend_on_the_seed_and_the_name_alone():
    config = Config(vocab=8, hidden=8, width=8, layers=1, heads=2, kv_heads=2)
    gate, up = "model.layers.0.mlp.gate_proj.weight", "model.layers.0.mlp.up_proj.weight"
    weights = dict(seeded_weights(config, 1))
    assert torch.equal(weights[up], seeded_weights(config, 1)[up])
    assert not torch.equal(weights[up], seeded_weights(config, 2)[up])
    assert not torch.equal(weights[up], weights[gate])
