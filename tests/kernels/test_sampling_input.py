"""Bad input to the sampling routines gets an error that names the cause, and costs no draw."""

import pytest
import torch

from laptime_engine import sampling

ROWS = torch.full((2, 4), 0.25)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"probs": ROWS.double()}, "expected float32"),
        ({"probs": ROWS[0]}, r"not torch.float32 \[4\]"),
        ({"probs": ROWS[:, :0]}, r"not torch.float32 \[2, 0\]"),
        ({"probs": torch.tensor([[1.5, -0.5]])}, "not negative"),
        ({"probs": torch.tensor([[0.5, torch.nan]])}, "finite"),
        ({"probs": torch.tensor([[0.5, torch.inf]])}, "finite"),
        ({"probs": torch.tensor([[0.5, 0.5], [0, 0]])}, "one above 0 in each row"),
        ({"k": 0}, "k must be at least 1"),
        ({"k": 2.5}, "k must be an integer"),
        ({"k": torch.tensor([1, 0])}, "k must be at least 1"),
        ({"k": torch.tensor([1.0, 2.0])}, "k must be an integer"),
        ({"k": torch.tensor([1, 2, 3])}, r"k must be a number, or a tensor of shape \[2\]"),
        ({"p": 0}, "p must be above 0"),
        ({"p": 90}, "at most 1, not 90"),
        ({"p": torch.nan}, "p must be above 0"),
        ({"p": torch.tensor([0.5, 1.5])}, "at most 1"),
        ({"p": torch.ones(2, device="meta")}, "on cpu"),
        ({"order": "top_p_first"}, "order must be"),
        ({"stream": sampling.Stream(0, "meta")}, "the stream is on meta"),
    ],
)
def test_samplers_refuse(change, message):
    stream = sampling.Stream(0)
    with pytest.raises(ValueError, match=message):
        sampling.top_k_top_p_sampling_from_probs(
            **{"probs": ROWS, "k": 2, "p": 0.5, "stream": stream, **change}
        )
    assert int(stream.offset) == 0


@pytest.mark.parametrize(
    ("routine", "setting", "message"),
    [
        (sampling.top_k_renorm_probs, -1, "k must be at least 1"),
        (sampling.top_p_renorm_probs, 1.5, "at most 1"),
        (sampling.top_k_mask_logits, 0, "k must be at least 1"),
        (sampling.top_k, 5, "at most the row's length of 4"),
        (sampling.top_k, torch.tensor([1, 2]), "one integer"),
    ],
)
def test_other_routines_refuse(routine, setting, message):
    with pytest.raises(ValueError, match=message):
        routine(ROWS, setting)


@pytest.mark.parametrize("seed", [-1, 2**63, 1.5])
def test_a_seed_must_fit_its_tensor(seed):
    with pytest.raises(ValueError, match="seed must be"):
        sampling.Stream(seed)
