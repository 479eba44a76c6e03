"""`laptime agent`."""

import contextlib
import logging
import socket

import click

from laptime import local, terminal
from runners import agent, machine
from tracker.client import Client
from tracker.settings import Settings


def _name(ctx: click.Context, param: click.Parameter, value: str | None) -> str | None:
    if value is not None and not (0 < len(value) <= 200 and value.isprintable()):
        raise click.BadParameter("give 1 to 200 printable characters")
    return value


@click.command()
@click.option("--server", envvar="LAPTIME_SERVER", show_envvar=True, required=True, metavar="URL")
@click.option("--token", envvar="LAPTIME_TOKEN", show_envvar=True, required=True, help="An agent's token.")
@click.option("--name", callback=_name, help="This agent's name.  [default: the host's]")
@click.option("--testbed", callback=_name, help="The testbed's name.  [default: from the hardware]")
@local.machine_options
@click.option("--poll", type=local.Positive("seconds", "s"), default=2.0, help="How often to ask when idle.")
@click.option("--once", is_flag=True, help="Do one job, if there is one, and exit.")
def command(
    server: str,
    token: str,
    name: str | None,
    testbed: str | None,
    device: str,
    threads: int,
    poll: float,
    once: bool,
) -> None:
    """Lease jobs from a server and measure them on this machine. The token names the project.

    An agent runs the code of the commits that it measures, as the user who started it.
    """
    logging.basicConfig(format="%(asctime)s %(message)s")
    agent.log.setLevel(logging.INFO)
    here = machine.detect(Settings.load().cache_dir, device, threads, testbed)
    terminal.stop_on_sigterm()
    with contextlib.closing(Client(server, token)) as client, contextlib.suppress(KeyboardInterrupt):
        agent.work(client, here, name or socket.gethostname(), poll, once)
