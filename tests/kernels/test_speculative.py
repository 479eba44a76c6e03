"""Speculative decoding gives the tokens of plain decoding, whatever the draft model says."""

from dataclasses import replace

import pytest
import torch

from laptime_engine import Model, generate, seeded_weights, speculate

SETTINGS = {"min_draft": 1, "max_draft": 4, "min_probability": 0.0}


@pytest.mark.parametrize(
    "settings", [{}, {"min_draft": 2, "min_probability": 0.05}, {"min_draft": 0}], ids=str
)
def test_a_draft_model_that_is_sometimes_right(config, build, prompt, settings):
    model = build()
    draft = Model(replace(config, layers=1), seeded_weights(config, 0), dtype=torch.float32)
    result = speculate(model, draft, prompt[:1], 40, **SETTINGS | settings)
    assert torch.equal(result.tokens, generate(model, prompt[:1], 40))
    assert 0 < result.accepted < result.drafted
    assert 1 + result.rounds + result.accepted == 40


@pytest.mark.parametrize(
    ("count", "settings", "counts"),
    [
        (1, {}, (0, 0, 0)),
        (14, {}, (10, 10, 3)),  # drafts of 4, 4 and 2
        (14, {"min_draft": 3}, (8, 8, 5)),  # the last three tokens leave no room for a draft of 3
        (14, {"min_probability": 0.99}, (0, 0, 13)),
    ],
)
def test_the_settings_with_a_perfect_draft_model(build, prompt, count, settings, counts):
    model = build()
    result = speculate(model, model, prompt[:1], count, **SETTINGS | settings)
    assert torch.equal(result.tokens, generate(model, prompt[:1], count))
    assert result[1:] == counts


def test_bad_input(config, build, prompt):
    model, small = build(), replace(config, vocab=50)
    with pytest.raises(ValueError, match="one sequence"):
        speculate(model, model, prompt, 4, **SETTINGS)
    with pytest.raises(ValueError, match="vocabulary is 50"):
        speculate(model, Model(small, seeded_weights(small, 0)), prompt[:1], 4, **SETTINGS)
    for name, value in (("max_draft", 0), ("min_draft", -1), ("min_probability", float("nan"))):
        with pytest.raises(ValueError, match=name):
            speculate(model, model, prompt[:1], 4, **SETTINGS | {name: value})
