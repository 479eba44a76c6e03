"""One reader for each outside format. `read` recognises a file's format and hands it to its reader."""

import difflib
import gc
import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from tracker.errors import InputError
from tracker.formats import (
    action_benchmark,
    action_history,
    bencher,
    documents,
    flashinfer,
    flashinfer_log,
    google_benchmark,
    hyperfine,
    llama_batched_bench,
    llama_bench,
    own,
    plain_csv,
    pytest_benchmark,
    sglang_one_batch,
    sglang_serving,
    tables,
    vllm_latency,
    vllm_serve,
    vllm_throughput,
)
from tracker.formats.collecting import Collector
from tracker.formats.records import COLOURS, Fields, Record
from tracker.formats.settling import settle
from tracker.schema.formats import FORMATS
from tracker.schema.imports import Options
from tracker.schema.readings import Reading

__all__ = ["FORMATS", "MAX_BYTES", "TOO_LARGE", "Reading", "bulk", "nothing_in", "read"]

MAX_BYTES = 200_000_000
TOO_LARGE = f"the file is larger than the limit of {MAX_BYTES // 10**6} MB; split it"
# JSON objects that may come before the first that a reader knows.
_MAX_STRANGERS = 1000
# Rows that are left out for these reasons are the benchmark's fault, not the file's.
_MEASURED = ("failed", "skipped", "zero")


class Reader(NamedTuple):
    """`fits` judges an object, or a table's header. With `nests`, one JSON object holds many rows."""

    fits: tables.Fits
    read: Callable[[Iterable[Record], Collector], None]
    nests: bool = False


# The more particular comes first.
READERS = {
    "llama-bench": Reader(llama_bench.fits, llama_bench.read),
    "llama-batched-bench": Reader(llama_batched_bench.fits, llama_batched_bench.read),
    "flashinfer": Reader(flashinfer.fits, flashinfer.read),
    "vllm-serve": Reader(vllm_serve.fits, vllm_serve.read),
    "vllm-latency": Reader(vllm_latency.fits, vllm_latency.read),
    "vllm-throughput": Reader(vllm_throughput.fits, vllm_throughput.read),
    "sglang-serving": Reader(sglang_serving.fits, sglang_serving.read),
    "sglang-one-batch": Reader(sglang_one_batch.fits, sglang_one_batch.read),
    "pytest-benchmark": Reader(pytest_benchmark.fits, pytest_benchmark.read, nests=True),
    "google-benchmark": Reader(google_benchmark.fits, google_benchmark.read, nests=True),
    "hyperfine": Reader(hyperfine.fits, hyperfine.read, nests=True),
    "action-benchmark-history": Reader(action_history.fits, action_history.read, nests=True),
    "laptime": Reader(own.fits, own.read),
    "csv": Reader(plain_csv.fits, plain_csv.read),
    "action-benchmark": Reader(action_benchmark.fits, action_benchmark.read),
    "bencher": Reader(bencher.fits, bencher.read, nests=True),
}


def read(content: bytes, origin: str, format: str | None = None, options: Options | None = None) -> Reading:
    """Read a result file; `origin` names it in messages. Rows that failed are no error, but `skipped`."""
    options = options or Options()
    format = format or options.format
    if format is not None and format not in READERS:
        nearest = difflib.get_close_matches(format.lower(), FORMATS, n=1)
        hint = f"did you mean {nearest[0]!r}?" if nearest else f"use {', '.join(FORMATS)}"
        raise InputError(f"there is no format {format!r}; {hint}")
    into = Collector(Reading(origin, format or ""), options)
    try:
        text = _decoded(content)
        del content
        records = _records(text, into)
        READERS[into.reading.format].read(records, into)
        settle(into)
    except InputError as error:
        raise InputError(f"{origin}{', ' if str(error).startswith('line ') else ': '}{error}") from None
    reading = into.reading
    if not (reading.results or reading.aliases or any(each.kind in _MEASURED for each in reading.skipped)):
        raise nothing_in(reading)
    return reading


@contextmanager
def bulk() -> Iterator[None]:
    """What is read has no cycles and lives on, so the garbage collector would only walk it over and over."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def nothing_in(reading: Reading) -> InputError:
    """The error for a file that is of a known format, but has no result."""
    if not reading.skipped:
        return InputError(f"{reading.origin} has no results")
    more = f" (and {len(reading.skipped) - 1:,} more)" if reading.skipped[1:] else ""
    return InputError(f"{reading.skipped[0]}{more}; no result is left")


def _decoded(content: bytes) -> str:
    if len(content) > MAX_BYTES:
        raise InputError(TOO_LARGE)
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"line {line}: this is not UTF-8 text; save the file as UTF-8") from None
    if "\0" in text[:1000]:
        raise InputError("the file holds a NUL, as binary files and UTF-16 do; save it as UTF-8 text")
    if "\r" in text:
        text = re.sub("\r+\n?", "\n", text)
    return COLOURS.sub("", text) if "\x1b" in text else text


def _records(text: str, into: Collector) -> Iterator[Record]:
    """Finds the table, the log or the JSON in a text, and sets the reading's format."""
    wanted = into.reading.format
    readers = {wanted: READERS[wanted]} if wanted else READERS

    def recognised(fields: Fields) -> str:
        return next((name for name, reader in readers.items() if reader.fits(fields)), "")

    def report(line: int, reason: str) -> None:
        into.skip("incomplete", reason, line=line)

    if header := tables.find_header(text, lambda names: bool(recognised(names))):
        skip, delimiter, names = header
        into.reading.format = name = recognised(names)
        decimal = {"point": ".", "comma": ",", None: None}[into.options.decimal]
        table = tables.Table(text, readers[name].fits, report, decimal)
        return table.markdown() if delimiter == "|" else table.delimited(skip, delimiter, name != "laptime")
    if "flashinfer" in readers and flashinfer_log.is_log(text):
        into.reading.format = "flashinfer"
        return flashinfer_log.records(text, into)
    objects = documents.objects(text, report)
    for first in itertools.islice(objects, _MAX_STRANGERS):
        if name := recognised(first.fields):
            into.reading.format = name
            return _fitting(itertools.chain([first], objects), name, into)
        if not first.cut:
            into.skip("invalid", "this JSON object is no result that Laptime knows", line=first.line)
    raise _unrecognised(text, into)


def _fitting(objects: Iterable[Record], name: str, into: Collector) -> Iterator[Record]:
    reader = READERS[name]
    for record in objects:
        if reader.fits(record.fields):
            if reader.nests or not record.cut:
                yield record
        elif not record.cut:
            into.skip("invalid", f"this JSON object lacks the fields of {name}", line=record.line)


def _unrecognised(text: str, into: Collector) -> InputError:
    if not text.strip():
        return InputError("the file is empty")
    if broken := [each for each in into.reading.skipped if each.kind == "incomplete"]:
        return InputError(f"line {broken[0].line}: {broken[0].reason}")
    what = f"a result of {into.reading.format}" if into.reading.format else "a result that Laptime knows"
    if into.reading.skipped:
        return InputError(f"line {into.reading.skipped[0].line}: this JSON is not {what}; see --format")
    if partial := tables.find_header(text, lambda names: len(names.keys() & plain_csv.COLUMNS) > 1):
        missing = [name for name in ("case", "value", "unit") if name not in partial[2]]
        if missing:
            return InputError(f"line {partial[0] + 1}: the header has no column named {' or '.join(missing)}")
    return InputError(f"no line is {what}, or a header such as commit,case,value,unit; see --format")
