"""Twenty light cases of ten kinds. A call repeats its unit of work 20 times, so one more is 5% more."""

import hashlib
import heapq
import itertools
import json
import math
import random
import re
import zlib
from collections import Counter
from collections.abc import Callable

EXTRA: dict[tuple[str, int], int] = {}
STALL: dict[tuple[str, int], int] = {}
KINDS = ["argmax", "compress", "copy", "count", "digest", "dot", "parse", "softmax", "tokenize", "top_k"]
SIZES = [2, 3]


def make(kind: str, size: int) -> Callable[[], object]:
    source = random.Random(0)
    numbers = [source.random() for _ in range(400 * size)]
    twice = numbers * 2
    text = " ".join(f"{number:.6f}" for number in numbers)
    document, block = json.dumps(numbers[: 100 * size]), text.encode() * 14
    units: dict[str, Callable[[], object]] = {
        "argmax": lambda: max(enumerate(numbers), key=lambda entry: entry[1]),
        "compress": lambda: zlib.compress(block[: 2400 * size], 1),
        "copy": lambda: block[::-2],
        "count": lambda: Counter(text[: 1000 * size]),
        "digest": lambda: hashlib.sha256(block).digest(),
        "dot": lambda: sum(a * b for a, b in zip(twice, twice, strict=True)),
        "parse": lambda: json.loads(document),
        "softmax": lambda: math.fsum([math.exp(number) for number in numbers]),
        "tokenize": lambda: re.findall(r"\d+", text[: 1000 * size]),
        "top_k": lambda: heapq.nlargest(40, twice),
    }
    unit, tokens = units[kind], itertools.count(1)
    repeats, stall = 20 + EXTRA.get((kind, size), 0), STALL.get((kind, size), 0)

    def token() -> object:
        for _ in range(repeats + (0 if next(tokens) % 32 else stall)):
            output = unit()
        return output

    return token
