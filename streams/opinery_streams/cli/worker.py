"""`worker`: runs the agents."""

import logging
import sys
from pathlib import Path

import click

from opinery.base.errors import OpineryError
from opinery_streams.base.settings import Settings
from opinery_streams.cli import options
from opinery_streams.cli.options import ModelChoice
from opinery_streams.cli.services import run

log = logging.getLogger(__name__)


@click.command()
@options.variable(
    "--sources",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A TOML file that maps existing topics to read too.",
)
@options.variable(
    "--monitor-port", type=click.IntRange(1, 65535), metavar="PORT", help="Serve /live, /ready and /metrics here."
)
@options.variable("--monitor-host", default="127.0.0.1", metavar="ADDRESS")
@options.variable("--log-format", type=click.Choice(["text", "json"]), default="text")
@options.variable(
    "--stuck-after",
    type=click.FloatRange(2),
    default=120.0,
    metavar="SECONDS",
    help="End if a part makes no progress for this long, outages aside.",
)
@options.settings
@options.model
def worker(
    sources: Path | None,
    monitor_port: int | None,
    monitor_host: str,
    log_format: str,
    stuck_after: float,
    settings: Settings,
    choice: ModelChoice,
) -> None:
    """Run the agents. Start up to one worker for each partition, on any hosts.

    A deployment's first worker chooses its model.
    """
    from opinery_streams.agents.worker import Orders, run_worker
    from opinery_streams.base.mapping import read_mappings
    from opinery_streams.base.monitoring.health import Health
    from opinery_streams.base.monitoring.logs import start_logging
    from opinery_streams.base.monitoring.server import serve_monitoring

    start_logging(as_json=log_format == "json")
    try:
        orders = Orders(choice.load(), choice.was_made, read_mappings(sources) if sources else [])
        health = Health(stuck_after)
        if monitor_port:
            serve_monitoring(health, monitor_host, monitor_port)
        run(settings, run_worker(settings, orders, health))
    except OpineryError as error:
        log.critical("%s", error)
        sys.exit(1)
    except Exception:
        log.critical("the worker failed", exc_info=True)
        sys.exit(1)


COMMANDS = [worker]
