"""`laptime token`."""

import click

from laptime.commands.serve import database_option
from tracker.settings import Settings
from tracker.store.database import Database
from tracker.store.models import Scope
from tracker.workflows import projects


@click.group()
def command() -> None:
    """Create access tokens."""


@command.command()
@click.option("--project", required=True, metavar="NAME")
@click.option("--scope", required=True, type=click.Choice([scope.value for scope in Scope]))
@database_option
def create(project: str, scope: str, database_url: str | None) -> None:
    """Print a new token. Only its hash is stored, so it can't be shown again."""
    database = Database(Settings.load(database_url=database_url).database_url)
    click.echo(projects.create_token(database, project, Scope(scope)))
