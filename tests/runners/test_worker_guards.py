"""Mistakes in a benchmark that would otherwise give a wrong verdict without a word."""

import numpy
import pytest
import torch

from runners.worker.clocks import CpuClock
from runners.worker.trials import CallableTrial

ONCE = ("HEAD", "--budget", "0.01")


def check_returning(value):
    CallableTrial(CpuClock(), lambda: None, lambda output: value).check()


@pytest.mark.parametrize("value", [None, True, torch.tensor(True), numpy.True_])
def test_a_check_passes_with_none_or_anything_true(value):
    assert check_returning(value) is None


@pytest.mark.parametrize("value", [False, 0, torch.tensor(False), numpy.False_])
def test_a_check_fails_with_anything_false(value):
    with pytest.raises(AssertionError, match=r"the check returned \S*(False|0)"):
        check_returning(value)


@pytest.mark.parametrize("value", [torch.tensor([True, False]), numpy.array([True, True])])
def test_a_check_fails_with_what_has_no_truth(value):
    with pytest.raises(AssertionError, match="neither true nor false"):
        check_returning(value)


def test_a_check_that_cannot_be_called_is_failed_not_wrong(tiny):
    tiny.write({"bench.py": tiny.BENCH.replace("check(output, size)", "check(output)")})
    _, [result], _ = tiny.compare(*ONCE)
    assert result["verdict"] == "failed"
    assert "bench.py:check must take (output, size)" in result["trouble"]["reason"]


def test_an_installed_copy_of_the_engine_is_refused(tiny, tmp_path):
    installed = tmp_path / "site-packages"
    installed.mkdir()
    (installed / "engine.py").write_text(tiny.ENGINE.format(work=1))
    tiny.environment["PYTHONPATH"] = str(installed)
    (tiny.root / "engine.py").unlink()
    tiny.commit({"src/engine/__init__.py": tiny.ENGINE.format(work=1)})
    _, [result], _ = tiny.compare(*ONCE)
    assert result["verdict"] == "failed"
    assert "not from the commit's src/engine. Name its folder" in result["trouble"]["reason"]
    tiny.configure('pythonpath = ["src"]')
    assert tiny.compare(*ONCE)[1][0]["trouble"] is None


def test_files_that_are_only_named_after_a_library_are_no_copy(tiny):
    namesakes = ["examples/click.py", "backends/__init__.py", "backends/click.py", "src/json.py"]
    engine = "import click, json\n" + tiny.ENGINE.format(work=1)
    tiny.commit(dict.fromkeys(namesakes, "") | {"engine.py": engine})
    assert tiny.compare(*ONCE)[1][0]["trouble"] is None
