"""`laptime serve`."""

import os
import socket

import click

from tracker.errors import InputError

database_option = click.option(
    "--database-url",
    metavar="URL",
    help="Or LAPTIME_DATABASE_URL. By default a SQLite file in your data folder.",
)


def _listen(host: str, port: int) -> socket.socket:
    """Bind before anything else starts, so that a busy port is one line and not a traceback."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        raise InputError(f"cannot listen on {host}:{port}: {reason}; try another --port or --host") from None


@click.command()
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 picks a free one."
)
@click.option(
    "--host", default="127.0.0.1", show_default=True, help="Pages need no token: open it with care."
)
@click.option(
    "--poll",
    type=click.FloatRange(0, 86_400, min_open=True),
    metavar="SECONDS",
    help="How often to look for new commits. Or LAPTIME_POLL_SECONDS; by default 30.",
)
@database_option
def command(port: int, host: str, poll: float | None, database_url: str | None) -> None:
    """Run the server: the API, the dashboard and the job queue."""
    with _listen(host, port) as listener:
        import uvicorn

        from tracker.settings import Settings
        from tracker.store.database import Database
        from web.app import create_app

        settings = Settings.load(database_url=database_url, poll_seconds=poll)
        app = create_app(Database(settings.database_url), settings)
        # asyncio only turns off Nagle's algorithm for sockets that it made; with it on, a reply takes 40 ms.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address = f"[{host}]" if ":" in host else host
        click.echo(f"Laptime is serving on http://{address}:{listener.getsockname()[1]}", err=True)
        config = uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=10)
        uvicorn.Server(config).run([listener])
