"""Keeps the metrics of one case side by side: a faster first token means little if throughput paid for it."""

from collections import Counter
from collections.abc import Sequence

from tracker import wording
from tracker.schema.comparisons import Outcome

_KINDS = (("ttft", "prefill"), ("tpot", "decode"), ("itl",), ("e2e",), ("throughput",))


def metric_order(metric: str) -> tuple[int, bool, str]:
    """A sort key: the first token, then later tokens, then throughput; each with its tails after it."""
    kind = next((index for index, words in enumerate(_KINDS) if any(w in metric for w in words)), len(_KINDS))
    return kind, _is_tail(metric), metric


def _is_tail(metric: str) -> bool:
    return metric[:2] == "p9"


def together(results: Sequence[Outcome], informing: Sequence[Outcome] = ()) -> list[Outcome]:
    """Cases worst first. One that gates on several metrics brings its tails along, which only inform."""
    gating = Counter(each.case for each in results)
    tails = [each for each in informing if gating[each.case] > 1 and _is_tail(each.metric)]
    cases = dict.fromkeys(each.case for each in wording.worst_first(results))
    rank = {case: index for index, case in enumerate(cases)}
    return sorted([*results, *tails], key=lambda each: (rank[each.case], metric_order(each.metric)))
