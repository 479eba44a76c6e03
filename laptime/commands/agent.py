"""`laptime agent`."""

import contextlib
import logging
import socket
from typing import Any

import click

from laptime import local, terminal
from runners import agent
from tracker.client import Client


@click.command()
@click.option("--server", envvar="LAPTIME_SERVER", show_envvar=True, required=True, metavar="URL")
@click.option("--token", envvar="LAPTIME_TOKEN", show_envvar=True, required=True, help="An agent's token.")
@click.option("--name", callback=local.printable, help="This agent's name.  [default: the host's]")
@local.machine_options
@click.option(
    "--pull-requests/--no-pull-requests",
    default=True,
    envvar="LAPTIME_PULL_REQUESTS",
    show_envvar=True,
    help="Whether to run code that nobody has merged.  [default: yes]",
)
@click.option("--poll", type=local.Positive("seconds", "s"), default=2.0, help="How often to ask when idle.")
@click.option("--once", is_flag=True, help="Do one job, if there is one, and exit.")
def command(
    server: str, token: str, name: str | None, pull_requests: bool, poll: float, once: bool, **options: Any
) -> None:
    """Lease jobs from a server and measure them on this machine. The token names the project.

    An agent runs the code of the commits that it measures as the user who started it; see --sandbox.
    """
    logging.basicConfig(format="%(asctime)s %(message)s")
    agent.log.setLevel(logging.INFO)
    here = local.MachineOptions(**options).machine()
    terminal.stop_on_sigterm()
    with contextlib.closing(Client(server, token)) as client, contextlib.suppress(KeyboardInterrupt):
        agent.work(client, here, name or socket.gethostname(), poll, once, pull_requests)
