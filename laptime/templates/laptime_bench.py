"""Benchmarks for Laptime. Import your engine here: each side gets it from its own commit."""

import random
from collections.abc import Callable


def example(size: int) -> Callable[[], list[int]]:
    """Set up, which is not timed, and return what is."""
    tokens = random.Random(0).sample(range(size), size)
    return lambda: sorted(tokens)


def check(output: list[int], size: int) -> None:
    """Raise if the timed call gave a wrong answer, so that breaking it never counts as a speed-up."""
    assert output == list(range(size))
