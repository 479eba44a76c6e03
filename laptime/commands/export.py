"""`laptime export`."""

import csv
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import click

from laptime import remote
from tracker import wording
from tracker.errors import InputError
from tracker.formats import spreadsheet
from tracker.schema.imports import Page


@click.command()
@click.argument("file", required=False, type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@click.option(
    "--format", type=click.Choice(["jsonl", "csv"]), help="By default csv for FILE.csv, else jsonl."
)
@remote.options
def command(file: Path | None, format: str | None, server: str | None, token: str | None) -> None:
    """Write a project's runs and aliases to FILE, or to standard output. `laptime import` reads them back."""
    file = None if file == Path("-") else file
    as_csv = format == "csv" or (not format and file is not None and file.suffix.lower() == ".csv")
    runs = results = 0
    with remote.connect(server, token) as project, _opened(file) as output:
        for number, page in enumerate(project.pages()):
            if as_csv:
                _write_csv(page, output, first=not number)
            else:
                _write_lines(page, output)
            runs, results = runs + len(page.runs), results + sum(len(run.results) for run in page.runs)
    click.echo(
        f"Exported {wording.counted(runs, 'run')} with {wording.counted(results, 'result')}.", err=True
    )


@contextmanager
def _opened(file: Path | None) -> Iterator[TextIO]:
    """An export that breaks off leaves an earlier one as it was."""
    if file is None:
        yield sys.stdout
        return
    special = file.exists() and not file.is_file()
    partial = file if special else file.with_name(f".{file.name}.{os.getpid()}")
    try:
        with partial.open("w", encoding="utf-8", newline="") as output:
            yield output
        if not special:
            partial.replace(file)
    except OSError as error:
        raise InputError(f"cannot write {file}: {error.strerror}") from None
    finally:
        if not special and partial.exists():
            partial.unlink()


def _write_lines(page: Page, output: TextIO) -> None:
    for each in (*page.aliases, *page.runs):
        output.write(each.model_dump_json(exclude_defaults=True) + "\n")


def _write_csv(page: Page, output: TextIO, first: bool) -> None:
    # All text is quoted, or a spreadsheet that splits at semicolons could find a formula within a cell.
    writer = csv.DictWriter(output, spreadsheet.COLUMNS, quoting=csv.QUOTE_NONNUMERIC)
    if first:
        # Without the byte order mark, Excel reads UTF-8 as its system's legacy encoding.
        output.write("\ufeff")
        writer.writeheader()
    writer.writerows(map(spreadsheet.alias_row, page.aliases))
    for run in page.runs:
        writer.writerows(spreadsheet.rows(run))
