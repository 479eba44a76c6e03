"""Shapes that turn up in published results: forks, newer writers, and text that resembles another format."""

import json

import pytest

from tracker import formats
from tracker.schema.imports import Options


def read(content):
    text = content if isinstance(content, str) else json.dumps(content)
    return formats.read(text.encode(), "file", options=Options())


def gating(reading):
    return {each.case: each.samples for each in reading.results if each.gates}


def history(tool, benches, message="", indent=2):
    entry = {"commit": {"id": "a" * 40, "message": message}, "tool": tool, "benches": benches}
    return "window.BENCHMARK_DATA = " + json.dumps({"entries": {"Benchmark": [entry]}}, indent=indent)


@pytest.mark.parametrize("indent", [2, None])
@pytest.mark.parametrize(
    "quoted",
    [
        "Faster\n\n| model | test | t/s |\n|---|---|---|\n| tiny | pp512 | 3.0 |",
        "Write suite, name, value, unit, range",
        "Faster\n\n[PERF] fa2 :: median time 0.1 ms",
    ],
)
def test_results_quoted_in_a_commit_message_or_a_models_answer_are_only_text(quoted, indent):
    benches = [{"name": "a", "value": 7, "unit": "ns/op"}]
    assert gating(read(history("go", benches, quoted, indent))) == {"a": [7]}
    run = {"model_id": "m", "num_prompts": 1, "median_ttft_ms": 7.0, "generated_texts": [f"{quoted}\n"]}
    assert list(gating(read(json.dumps(run, indent=indent))).values()) == [[7]]
