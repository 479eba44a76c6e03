"""laptime.toml, as people write and save it."""

import pytest

from tracker.errors import InputError
from tracker.schema.config import parse_config
from tracker.schema.results import case_name

BENCHMARK = '[[benchmark]]\nname = "attention"\npython = "./bench.py:attention"\n'


def test_params_are_crossed_and_a_lone_value_needs_no_list():
    [benchmark] = parse_config(f"{BENCHMARK}params = {{ causal = true, batch = [1, 2] }}".encode()).benchmark
    names = [case_name(benchmark.name, params) for params in benchmark.grid()]
    assert names == ["attention/batch=1,causal=true", "attention/batch=2,causal=true"]
    assert benchmark.python == "bench.py:attention"


def test_a_file_saved_on_windows_reads_the_same():
    assert parse_config(BENCHMARK.replace("\n", "\r\n").encode("utf-8-sig")) == parse_config(
        BENCHMARK.encode()
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("sensitivty = 5", "unknown key 'sensitivty'; did you mean 'sensitivity'"),
        ("[[benchmarks]]", "did you mean 'benchmark'"),
        (BENCHMARK + "parms = {}", r"benchmark\[1\]: unknown key 'parms'; did you mean 'params'"),
        (BENCHMARK + "budget = 3", "'budget' belongs above the first table"),
        (BENCHMARK.replace("[[benchmark]]", "[benchmark]"), r"write \[\[benchmark\]\]"),
        (BENCHMARK + BENCHMARK, "the case attention is defined 2 times"),
        (BENCHMARK + "params = { batch = [] }", r"params.batch: .*at least 1 item"),
        (BENCHMARK + "params = { shape = [[1, 2]] }", "a string, a finite number or a boolean"),
        (
            BENCHMARK + f"params = {{ a = {list(range(100))}, b = {list(range(100))} }}",
            "10,000 cases; the limit",
        ),
        (BENCHMARK.replace("./", "../"), "inside the repository"),
        (BENCHMARK.replace(":attention", ""), "must name a file and a function"),
        ("sensitivity = nan", "sensitivity: .*finite"),
        ("budget = 0", "budget: .*greater than 0"),
        ("suite = reference", r"not valid TOML: .*line 1"),
        ("a = " + "[" * 5000, "nests its values too deeply"),
        ("#" * 1_000_001, "larger than 1,000,000 bytes"),
    ],
    ids=lambda value: value[-30:],
)
def test_mistakes_are_named(content, message):
    with pytest.raises(InputError, match=message):
        parse_config(content.encode())


def test_another_encoding_is_refused_with_the_fix():
    with pytest.raises(InputError, match="save it as UTF-8"):
        parse_config(BENCHMARK.encode("utf-16"))


@pytest.mark.parametrize(
    ("paths", "file", "watched"),
    [
        (None, "docs/a.md", True),
        ('"kernels/"', "kernels/gpu/moe.py", True),
        ('"./kernels"', "kernels2/moe.py", False),
        ('["*.py", "pins.txt"]', "src/a.py", True),
        ('["*.py", "pins.txt"]', "README.md", False),
        ('"src/**/*.cu"', "src/a.cu", True),
        ('"src/**/*.cu"', "src/deep/er/a.cu", True),
    ],
)
def test_watched_paths(paths, file, watched):
    assert parse_config(f"paths = {paths}".encode() if paths else b"").watches(file) is watched
