"""Google Benchmark's aggregates where only a name marks them: in CSV, data.js and JSON before version 1.5."""

from collections import Counter
from collections.abc import Iterable

_CENTRES = ("mean", "median")
_OTHERS = ("stddev", "cv", "BigO", "RMS")


def by_name(names: Iterable[str]) -> dict[str, tuple[str, str]]:
    """Each aggregate's benchmark and statistic. A benchmark may itself be called `rolling_mean`."""
    counts = Counter(names)
    parts = {name: (base, word) for name in counts for base, _, word in [name.rpartition("_")] if base}
    spread = {base for base, word in parts.values() if word in _OTHERS}
    # People filter a file down to its medians.
    filtered = len(parts) == len(counts) and all(word in _CENTRES for _, word in parts.values())

    def is_aggregate(name: str, base: str, word: str) -> bool:
        if word in _CENTRES + _OTHERS:
            return base in spread or filtered or counts[base] > counts[name]
        # A statistic of the user's has no deviation of its own, though its benchmark has one.
        return f"{base}_stddev" in counts and name not in spread and word.isalnum()

    return {name: part for name, part in parts.items() if is_aggregate(name, *part)}
