"""`laptime backup`."""

from pathlib import Path

import click

from laptime import terminal
from laptime.commands.serve import database_option, open_database
from tracker.workflows import backups


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@database_option
def command(file: Path, database_url: str | None) -> None:
    """Copy one moment of the database to a new FILE. The service can keep running."""
    terminal.stop_on_sigterm()
    database = open_database(database_url)
    click.echo(f"Copied {backups.back_up(database, file):,} rows of {database} to {file}.", err=True)
