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


def llama(markdown, **changes):
    """One row, as Markdown with these columns and as ik_llama.cpp's JSON with these changes."""
    cells = {"model": "tiny Q4_0", "params": "7.00 B", "backend": "CUDA", "test": "pp512"} | markdown
    rows = [[*cells, "t/s"], ["--:"] * (len(cells) + 1), [*cells.values(), "9.50 ± 0.10"]]
    row = {"cuda": True, "model_type": "tiny Q4_0", "model_n_params": 7 * 10**9, "n_prompt": 512, "n_gen": 0}
    row |= {"repack": False, "override_tensor": "", "avg_ts": 9.5, "test": cells["test"]} | changes
    return "".join(f"| {' | '.join(each)} |\n" for each in rows), row


@pytest.mark.parametrize("bar", ["|", "\\|"])
def test_a_pattern_of_tensors_may_hold_the_tables_own_bars(bar):
    pattern = r"blk\.(1|2.*|)\.ffn=CPU"
    table, row = llama({"ot": pattern.replace("|", bar)}, override_tensor=pattern)
    assert read(table).results[0].params["tensor_buft_overrides"] == pattern
    assert gating(read(table)) == gating(read(row))


def test_the_forks_settings_are_the_same_in_each_format():
    plain, repacked = ([gating(read(each)) for each in llama({"rtr": on}, repack=on == "1")] for on in "01")
    assert plain[0] == plain[1] == gating(read(llama({})[0])) != repacked[0] == repacked[1]
    assert len(gating(read([llama({}, rss_hwm_mib=used)[1] for used in (900.5, 901.5)]))) == 1


@pytest.mark.parametrize("lines", ["| PP | TG | N_KV | S_PP t/s | S_TG t/s |\n", ""])
def test_a_sweep_over_the_caches_depth_has_a_case_for_each(lines):
    for depth, rate in ((0, 2.9), (512, 2.6)):
        row = {"pp": 512, "tg": 128, "n_kv": depth, "speed_pp": 8.8, "speed_tg": rate}
        lines += (
            "| {} | {} | {} | {} | {} |".format(*row.values()) if "|" in lines else json.dumps(row)
        ) + "\n"
    assert {each.case: each.value for each in read(lines).results if each.metric == "decode_throughput"} == {
        "llama-sweep-bench/n_kv=0,pp=512,tg=128": 2.9,
        "llama-sweep-bench/n_kv=512,pp=512,tg=128": 2.6,
    }


def test_generating_after_a_prompt_is_a_depth_and_not_the_two_together():
    after, together = (llama({"test": test}, n_gen=64) for test in ("tg64@pp512", "pp512+tg64"))
    at_depth = gating(read(llama({"test": "tg64 @ d512"})[0]))
    assert gating(read(after[0])) == gating(read(after[1])) == at_depth != gating(read(together[1]))
