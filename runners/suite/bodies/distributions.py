"""The answers that sampling is held to, straight from the definitions: by a full sort, in float64."""

import torch
from torch import Tensor

# Summing in float32 may move top-p's boundary by this much mass.
_SLACK = 1e-4
# A right sampler strays this many deviations about once in 500 million checks.
_DEVIATIONS = 6


def kept(probs: Tensor, k: int | None, p: float | None) -> dict[str, Tensor]:
    """Which entries `must` and `may` survive top-k and then top-p, and each one's `place`.

    An entry's place is the share of the kept mass that lies before its middle, once by size and once by
    index. Either way a fair draw's place averages a half.
    """
    ordered, order = probs.double().sort(descending=True)
    larger = torch.searchsorted(-ordered, -ordered)
    survives = larger < (k or probs.shape[1])
    mass = ordered * survives
    above = (mass.cumsum(1) - mass).gather(1, larger) / mass.sum(1, keepdim=True)
    must, may, exact = (survives & (above < (p or 2) + slack) for slack in (-_SLACK, _SLACK, 0))
    share = mass * exact / (mass * exact).sum(1, keepdim=True)

    def unsorted(values: Tensor) -> Tensor:
        return torch.empty_like(values).scatter_(1, order, values)

    def middles(shares: Tensor) -> Tensor:
        return (shares.cumsum(1) - shares / 2).float()

    places = torch.stack([unsorted(middles(share)), middles(unsorted(share))])
    return {"must": unsorted(must), "may": unsorted(may), "places": places}


def check_draws(draws: Tensor, reference: dict[str, Tensor]) -> None:
    """`draws` is [batch, repeats]."""
    batch, vocab = reference["may"].shape
    if draws.dim() != 2 or len(draws) != batch or draws.min() < 0 or draws.max() >= vocab:
        raise AssertionError("the sampler did not return one index into each row")
    draws = draws.long()
    if outside := int((~reference["may"].gather(1, draws)).sum()):
        raise AssertionError(f"{outside} of {draws.numel()} draws are tokens that should have been dropped")
    for places in reference["places"]:
        if abs(places.gather(1, draws).mean() - 0.5) > _DEVIATIONS / (12 * draws.numel()) ** 0.5:
            raise AssertionError(f"{draws.numel()} draws do not follow the kept probabilities")


def check_renormalized(rows: Tensor, probs: Tensor, reference: dict[str, Tensor]) -> None:
    if rows.shape != probs.shape:
        raise AssertionError(f"the result has shape {list(rows.shape)}, not {list(probs.shape)}")
    survivors = rows != 0
    if (reference["must"] & ~survivors).any() or (survivors & ~reference["may"]).any():
        raise AssertionError("the wrong entries were kept")
    expected = probs * survivors
    # Only a relative tolerance will do: at this vocabulary, all zeros pass any usual absolute one.
    if not torch.allclose(rows, expected / expected.sum(1, keepdim=True), rtol=1e-3, atol=0):
        raise AssertionError("the kept entries are not scaled to sum to 1")


def check_selection(values: Tensor, indices: Tensor, rows: Tensor, largest: Tensor) -> None:
    if not (torch.equal(values, largest) and torch.equal(rows.gather(1, indices.long()), largest)):
        raise AssertionError(f"the selection is not the {largest.shape[1]} largest entries, largest first")
    if not indices.sort().values.diff().all():
        raise AssertionError("the selection names an entry twice")
