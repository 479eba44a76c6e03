"""`laptime import`."""

from typing import Any

import click
from pydantic import ValidationError
from pydantic_core import to_json

from laptime import import_report, remote, result_files
from tracker import formats
from tracker.client import Project
from tracker.errors import InputError
from tracker.formats import grouping
from tracker.schema.imports import Options, Receipt
from tracker.schema.readings import Reading


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--dry-run", is_flag=True, help="Show the results and their findings; needs no server.")
@click.option("--format", metavar="NAME", help=f"By default it is recognised: {', '.join(formats.FORMATS)}.")
@click.option("--commit", help="By default the file's, or else the checkout's.")
@click.option("--branch", help="By default the file's, or else the checkout's.")
@click.option("--testbed", envvar="LAPTIME_TESTBED", show_envvar=True, help="By default the file's hardware.")
@click.option("--workload-version", metavar="TEXT", help="Another one starts new series.")
@click.option(
    "--param", multiple=True, metavar="KEY[=VALUE]", help="Add to every case, such as model=llama-8b."
)
@click.option("--higher-is-better", multiple=True, metavar="GLOB", help="Cases or metrics with no direction.")
@click.option("--lower-is-better", multiple=True, metavar="GLOB", help="Likewise.")
@click.option("--decimal", type=click.Choice(["point", "comma"]), help="For numbers such as 1,234.")
@click.option("--last", is_flag=True, help="Of a case that is there repeatedly, keep only the last row.")
@remote.options
@click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
def command(
    files: tuple[str, ...], dry_run: bool, server: str | None, token: str | None, as_json: bool, **flags: Any
) -> None:
    """Read the result files of other benchmark tools, and store them. `-` is standard input.

    Exit status: 2 for bad usage or input, 3 if a file holds only rows that failed, else 0.
    """
    options = _options(flags)
    with formats.bulk():
        readings = [result_files.load(name, options) for name in files]
        receipt = None if dry_run else _store(readings, server, token)
        show = import_report.as_json if as_json else import_report.as_text
        show(readings, import_report.findings_in(readings), receipt)
    click.get_current_context().exit(0 if all(each.results or each.aliases for each in readings) else 3)


def _options(flags: dict[str, Any]) -> Options:
    if flags["commit"] is not None:
        flags["commit"] = result_files.commit_named(flags["commit"])
    try:
        return Options(**flags)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"--{str(first['loc'][0]).replace('_', '-')}: {first['msg']}") from None


def _store(readings: list[Reading], server: str | None, token: str | None) -> Receipt:
    """Nothing is sent unless every file is complete. Files are sent as runs, so their secrets stay here."""
    with remote.connect(server, token, ", or give --dry-run") as project:
        for reading in readings:
            result_files.complete(reading)
            grouping.require_complete(reading)
        return sum((_send(project, reading) for reading in readings), Receipt())


def _send(project: Project, reading: Reading) -> Receipt:
    def post(lines: list[dict[str, Any]]) -> Receipt:
        return Receipt(**project.ask("POST", "imports", b"\n".join(map(to_json, lines)), format="laptime"))

    receipt = post([alias.model_dump() for alias in reading.aliases]) if reading.aliases else Receipt()
    for batch in grouping.batches(grouping.lots(reading)):
        receipt += post(
            [
                {**stamp.header(), "id": stamp.id, "results": [figure.as_json() for figure in figures]}
                for stamp, figures in batch
            ]
        )
    return receipt
