import io
import math

import pytest

from tracker.errors import InputError
from tracker.formats import histories
from tracker.formats.histories import History, read_histories

GOOD = '{"name": "a", "values": [1, 2.5, null, [3, null]]}'


def read(text):
    return list(read_histories(io.StringIO(text), "h.jsonl"))


@pytest.mark.parametrize("text", [GOOD, f"\ufeff{GOOD}\r\n", f"\n  \n\t{GOOD}  \n\n"])
def test_a_line_as_people_save_it(text):
    assert read(text) == [History("a", [1, 2.5, None, [3, None]], True)]


@pytest.mark.parametrize(("written", "expected"), [("true", True), ("false", False), ("null", True)])
def test_the_direction(written, expected):
    (history,) = read(f'{{"name": "a", "values": [], "lower_is_better": {written}, "other": 1}}')
    assert history.lower_is_better is expected


def test_nan_is_accepted():
    assert math.isnan(read('{"name": "a", "values": [NaN]}')[0].values[0])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{", "not JSON"),
        (GOOD + GOOD, "not JSON"),
        ("[1, 2]", "expected one object a line"),
        ('{"values": []}', '"name" is missing'),
        ('{"name": "a"}', '"values" is missing'),
        ('{"name": 7, "values": []}', '"name" must be text, not 7'),
        ('{"name": "a", "values": "1 2"}', '"values" must be a list'),
        ('{"name": "a", "values": [], "values": [1]}', '"values" appears twice'),
        ('{"name": "a", "values": [], "lower_is_better": "false"}', "must be true, false or null"),
        ('{"name": "a", "values": [], "lowerIsBetter": false}', 'write "lower_is_better"'),
        ('{"name": "a", "values": [1, "1,5"]}', 'values[1] holds "1,5"'),
        ('{"name": "a", "values": [true]}', "values[0] holds true"),
        ('{"name": "a", "values": [[[1]]]}', "values[0] holds a list"),
        ('{"name": "a", "values": ["\\u001b[2J"]}', 'holds "\\u001b[2J"'),
        ('{"name": "a", "values": [1, [Infinity]]}', "values[1] is beyond the limit"),
        pytest.param('{"name": "a", "values": [' + "9" * 5000 + "]}", "beyond the limit", id="digits"),
        pytest.param("[" * 1_000_000, "nested too deeply", id="nesting"),
    ],
)
def test_a_bad_line_is_named_with_its_cause(line, cause):
    with pytest.raises(InputError, match=r"^h\.jsonl, line 3: ") as error:
        read(f"{GOOD}\n\n{line}\n")
    assert cause in str(error.value)


@pytest.mark.parametrize(("limit", "most"), [("MAX_LINE", len(GOOD)), ("MAX_POINTS", 4)])
def test_the_limits_are_exact(monkeypatch, limit, most):
    monkeypatch.setattr(histories, limit, most)
    assert len(read(f"{GOOD}\n{GOOD}")) == 2
    monkeypatch.setattr(histories, limit, most - 1)
    with pytest.raises(InputError, match=rf"line 1: .*limit (of|is) {most - 1}"):
        read(GOOD)
