"""`serve`: the dashboard and the HTTP API."""

import asyncio
import signal

import click

from opinery_streams.base.settings import Settings
from opinery_streams.cli import options
from opinery_streams.cli.output import say
from opinery_streams.cli.services import run

HOST, PORT = "127.0.0.1", 18080
PORTS = click.IntRange(0, 65535)


@click.command()
@click.option(
    "--host", default=HOST, metavar="ADDRESS", envvar="OPINERY_HTTP_HOST", show_envvar=True, show_default=True
)
@click.option(
    "--port",
    default=PORT,
    type=PORTS,
    metavar="PORT",
    envvar="OPINERY_HTTP_PORT",
    show_envvar=True,
    show_default=True,
    help="0 takes any free one.",
)
@options.settings
def serve(host: str, port: int, settings: Settings) -> None:
    """Serve the dashboard and the read-only HTTP API.

    Any address but loopback needs a token, in OPINERY_HTTP_TOKEN or in the file that OPINERY_HTTP_TOKEN_FILE names.
    """
    from opinery_streams.base.monitoring.logs import start_logging
    from opinery_streams.web import app
    from opinery_streams.web.access import Listener

    start_logging(as_json=False)
    listener = Listener.open(host, port)

    async def until_signalled() -> None:
        stop = asyncio.Event()
        for number in signal.SIGINT, signal.SIGTERM:
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        say(f"The dashboard is at {listener.url}")
        await stop.wait()

    run(settings, app.serve(settings, listener, until_signalled))


COMMANDS = [serve]
