"""Holds the sampling routines to their definitions: in torch, in Triton's interpreter, and on a card."""

import numpy as np
import pytest
import torch
from scipy import stats

from laptime_engine import sampling

# The interpreter computes in NumPy, which warns of values that the kernels discard.
pytestmark = pytest.mark.filterwarnings("ignore:invalid value:RuntimeWarning")


@pytest.fixture(params=["torch", "interpreter", pytest.param("card", marks=pytest.mark.gpu)])
def path(request, monkeypatch):
    if request.param == "interpreter":
        if not pytest.importorskip("triton").knobs.runtime.interpret:
            pytest.skip("Triton compiles for the card here, so its interpreter is off")
        monkeypatch.setattr(sampling, "_on_gpu", lambda rows: True)
    return request.param


@pytest.fixture
def device(path):
    return "cuda" if path == "card" else "cpu"


@pytest.fixture
def samples(path):
    """Batches of rows. 9,001 ends within a block, and is long enough for the kernels' narrowing passes."""
    return [make_rows(vocab) for vocab in ([9_001] if path == "interpreter" else [5, 9_001, 128_256])]


def make_rows(vocab):
    """Flat, peaked, few distinct values, all equal, one-hot, nearly equal, and sorted with a zero tail."""
    generator = torch.Generator().manual_seed(vocab)
    uniform, normal = torch.rand(vocab, generator=generator), torch.randn(vocab, generator=generator)
    one_hot = (torch.arange(vocab) == vocab - 1).float()
    tail = (2 * normal).exp().sort(descending=True).values * (torch.arange(vocab) < vocab // 2)
    rows = [
        uniform,
        (4 * normal).exp(),
        (7 * uniform).ceil(),
        torch.ones(vocab),
        one_hot,
        1e3 + uniform,
        tail,
    ]
    return torch.stack([row / row.sum() for row in rows])


def kept_by_definition(row, k=None, p=None, order="top_k_first"):
    """In float64: fewer than k entries are strictly larger, and those that are hold less than p."""
    row = row.double().numpy()
    ascending = np.sort(row)
    larger = len(row) - np.searchsorted(ascending, row, side="right")
    kept = larger < (k or len(row))
    if p is not None and p < 1:
        mass = np.concatenate([[0], ascending[::-1].cumsum()])[larger]
        kept &= mass < p * (row.sum() if order == "joint" else row[kept].sum())
    return torch.from_numpy(kept)


def draw(rows, stream, k=None, p=None, order="top_k_first"):
    if k is None and p is None:
        return sampling.sampling_from_probs(rows, stream)
    if p is None:
        return sampling.top_k_sampling_from_probs(rows, k, stream)
    if k is None:
        return sampling.top_p_sampling_from_probs(rows, p, stream)
    return sampling.top_k_top_p_sampling_from_probs(rows, k, p, stream, order)


def each_row(setting, rows):
    """The setting to pass, and its value for each row."""
    if isinstance(setting, list):
        return torch.tensor(setting, device=rows.device), torch.tensor(setting).tolist()
    return setting, [setting] * len(rows)


def assert_follows(tokens, weights):
    """Nothing outside the support, and a chi-squared test over bins of tokens, by weight and by position."""
    weights, counts = weights.double().numpy(), np.bincount(tokens.cpu(), minlength=len(weights))
    assert counts[weights == 0].sum() == 0
    share, bins = weights / weights.sum(), min(200, len(tokens) // 16)
    for order in (np.argsort(share), np.arange(len(share))):
        group = ((share[order].cumsum() - share[order] / 2) * bins).astype(int).clip(max=bins - 1)
        expected, seen = np.bincount(group, share[order]) * len(tokens), np.bincount(group, counts[order])
        if (used := expected >= 5).sum() > 1:
            misfit = ((seen - expected)[used] ** 2 / expected[used]).sum()
            assert stats.chi2.sf(misfit, used.sum()) > 1e-5


KS = [1, 50, 10**12, [3, 70, 2_000, 1, 9, 300, 6_000]]
PS = [1e-30, 0.9, 1, [0.3, 0.999, 0.5, 0.1, 0.7, 0.6, 0.95]]


@pytest.mark.parametrize("ranks", KS, ids=str)
def test_top_k_renorm_and_mask_keep_exactly_the_definition(device, samples, ranks):
    for probs in samples:
        logits = probs.log() + np.log(probs.shape[1])  # Of both signs, with minus infinity for the zeros.
        k, ks = each_row(ranks, probs.to(device))
        kept = probs.double() * torch.stack(
            [kept_by_definition(row, k) for row, k in zip(probs, ks, strict=True)]
        )
        result = sampling.top_k_renorm_probs(probs.to(device), k).cpu()
        torch.testing.assert_close(result, (kept / kept.sum(1, keepdim=True)).float(), rtol=1e-5, atol=0)
        kept = torch.stack([kept_by_definition(row, k) for row, k in zip(logits, ks, strict=True)])
        assert torch.equal(
            sampling.top_k_mask_logits(logits.to(device), k).cpu(), logits.where(kept, -torch.inf)
        )


@pytest.mark.parametrize("shares", PS, ids=str)
def test_top_p_renorm_keeps_the_definition(path, device, samples, shares):
    for probs in samples:
        p, ps = each_row(shares, probs.to(device))
        results = sampling.top_p_renorm_probs(probs.to(device), p).cpu()
        rounding = 1e-12 if path == "torch" else 5e-7  # The kernels add in float32.
        for row, result, p in zip(probs, results, ps, strict=True):
            least = kept_by_definition(row, p=p * (1 - rounding) if p < 1 else p) & (row > 0)
            most = kept_by_definition(row, p=p * (1 + rounding))
            kept = result > 0
            assert (least <= kept).all()
            assert (kept <= most).all()
            assert torch.equal(kept, row >= row[kept].min())
            torch.testing.assert_close(result, row * kept / row[kept].sum(), rtol=1e-5, atol=0)


RULES = [
    {},
    {"k": 5},
    {"p": 0.8},
    {"p": 0.2},  # Low enough that rejection often gives up.
    {"k": 20, "p": 0.6},
    {"k": 20, "p": 0.3, "order": "joint"},
    {"k": 6, "p": 0.9, "order": "joint"},
]


@pytest.mark.parametrize(
    ("path", "rule"),
    [("torch", rule) for rule in RULES]
    + [("interpreter", rule) for rule in ({}, {"p": 0.8})]  # It takes about 0.1 s a row.
    + [pytest.param("card", rule, marks=pytest.mark.gpu) for rule in RULES],
    indirect=["path"],
    ids=str,
)
def test_draws_follow_the_exact_distribution(path, device, rule):
    # Rounding up makes ties, at the boundaries too.
    row = (1.5 * torch.randn(300, generator=torch.Generator().manual_seed(1))).exp().div(4).ceil()
    row[::7] = 0
    row /= row.sum()
    rows = row.to(device).expand({"torch": 4_000, "interpreter": 48, "card": 200_000}[path], -1)
    assert_follows(draw(rows, sampling.Stream(1, device), **rule), row * kept_by_definition(row, **rule))


@pytest.mark.gpu
@pytest.mark.parametrize("rule", [*RULES, {"k": 50}, {"k": 3_000, "p": 0.71}], ids=str)
def test_draws_follow_the_exact_distribution_at_full_size(rule):
    stream = sampling.Stream(2, "cuda")
    for row in make_rows(128_256):
        rows = row.cuda().repeat(8_192, 1)
        tokens = torch.cat([draw(rows, stream, **rule) for _ in range(8)])
        # A flat row's last token may lie within float32's rounding of p.
        loose = {**rule, "p": rule["p"] + 5e-7} if "p" in rule else rule
        assert_follows(tokens, row * kept_by_definition(row, **loose))


@pytest.mark.parametrize(
    ("ranks", "shares", "order"),
    [
        (None, None, None),
        (1, None, None),
        (None, 1e-30, None),
        (10**12, 1, "joint"),
        (KS[-1], None, None),
        (None, PS[-1], None),
        (KS[-1], PS[-1], "top_k_first"),
        (KS[-1], PS[-1], "joint"),
    ],
    ids=str,
)
def test_draws_stay_within_what_each_row_keeps(path, device, samples, ranks, shares, order):
    for probs in samples:
        stream = sampling.Stream(3, device)
        rows = probs.to(device)
        (k, ks), (p, ps) = each_row(ranks, rows), each_row(shares, rows)
        kept = torch.stack([kept_by_definition(*case, order) for case in zip(probs, ks, ps, strict=True)])
        for _ in range(1 if path == "interpreter" else 4):
            tokens = draw(rows, stream, k, p, order)
            assert (tokens.dtype, tokens.shape) == (torch.int32, (len(rows),))
            assert (probs * kept)[torch.arange(len(rows)), tokens.cpu()].all()


def test_top_p_rejects_a_draw_that_only_the_end_of_a_long_row_outweighs(path, device):
    row = torch.ones(33_000)
    row[-1] = 11_000  # A quarter of the mass.
    rows = (row / row.sum()).to(device).repeat(3 if path == "interpreter" else 100, 1)
    assert (draw(rows, sampling.Stream(6, device), p=0.2) == len(row) - 1).all()


def test_a_stream_repeats_by_seed_and_moves_on_with_each_draw(device):
    rows = torch.ones(4, 300, device=device)
    stream, twin, other = (sampling.Stream(seed, device) for seed in (7, 7, 7 + 2**40))
    first, second = draw(rows, stream), draw(rows, stream)
    assert int(stream.offset) == 2
    assert torch.equal(first, draw(rows, twin))
    assert not torch.equal(first, second)
    assert not torch.equal(first, draw(rows, other))


@pytest.mark.gpu
@pytest.mark.parametrize("rule", RULES, ids=str)
def test_graph_replays_draw_afresh_and_match_eager_calls(rule):
    rows = make_rows(128_256).cuda()
    stream, twin = sampling.Stream(4, "cuda"), sampling.Stream(4, "cuda")
    expected = [draw(rows, twin, **rule) for _ in range(3)]
    with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
        tokens = draw(rows, stream, **rule)
    for eager in expected:
        graph.replay()
        assert torch.equal(tokens, eager)
    assert not torch.equal(expected[0], expected[1])


@pytest.mark.gpu
@pytest.mark.parametrize("rule", RULES, ids=str)
def test_unchecked_values_on_a_card_still_give_an_index_within_the_row(rule):
    rows = torch.tensor([0, -1, torch.nan, torch.inf], device="cuda")[:, None].repeat(1, 128_256)
    tokens = draw(rows, sampling.Stream(5, "cuda"), **rule)
    assert ((tokens >= 0) & (tokens < 128_256)).all()


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def test_top_k_selects_exactly_k_largest_first(device):
    scores = make_rows(9_001).to(device)
    values, indices = sampling.top_k(scores, 50)
    assert torch.equal(values, scores.sort(descending=True).values[:, :50])
    assert torch.equal(values, scores.gather(1, indices))
    assert all(len(set(row)) == 50 for row in indices.tolist())


def test_the_kernels_state_their_largest_vocabulary(monkeypatch):
    pytest.importorskip("triton")
    monkeypatch.setattr(sampling, "_on_gpu", lambda rows: True)
    with pytest.raises(ValueError, match="at most 1,048,576"):
        sampling.top_k_mask_logits(torch.ones(1, 2**20 + 1), 5)
