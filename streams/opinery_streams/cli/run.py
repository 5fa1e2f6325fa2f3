"""`up` and `demo`: commands that run a whole deployment on this machine."""

import signal
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import click

from opinery.base.events import KINDS
from opinery_streams.base.settings import Settings
from opinery_streams.cli import options, serve
from opinery_streams.cli.inputs import Inputs
from opinery_streams.cli.options import ModelChoice
from opinery_streams.cli.output import say
from opinery_streams.cli.publish import send
from opinery_streams.cli.services import run
from opinery_streams.files import Layout

if TYPE_CHECKING:
    from opinery_streams.web.access import Listener

_SAMPLE = Path(__file__).parents[1] / "sample"
_http_port = options.variable(
    "--http-port", type=serve.PORTS, metavar="PORT", help=f"The dashboard's. By default {serve.PORT}, or any free one."
)


@click.command()
@options.variable(
    "--data-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="By default, your user's data folder.",
)
@click.option("--services-only", is_flag=True, help="Only Kafka, with the topics, and Redis.")
@_http_port
@options.settings
@options.model
def up(
    data_dir: Path | None, services_only: bool, http_port: int | None, settings: Settings, choice: ModelChoice
) -> None:
    """Run Kafka, Redis, a worker and the dashboard on this machine until interrupted. The data survives."""
    from platformdirs import user_data_path

    from opinery_streams.local.deployment import LocalDeployment

    choice.load()  # a mistake in it should not wait for the servers
    folder = data_dir or user_data_path("opinery")
    listener = None if services_only else _listen(http_port)
    _treat_signals_as_ctrl_c()
    with LocalDeployment(folder, settings, say) as local:
        run(local.settings, local.create_topics())
        if listener:
            local.start_worker(choice.as_arguments())
            local.start_dashboard(listener)
        say(f"Ready. Kafka is at {local.settings.kafka}, Redis at {local.settings.redis}, data in {folder}.")
        local.supervise()


@click.command()
@click.option("--reviews", type=options.FILE, multiple=True, help="Stream this file instead of the sample.")
@click.option("--comments", type=options.FILE, multiple=True, help="Stream this file instead of the sample.")
@click.option("--keep", is_flag=True, help="Stay up afterwards, with the dashboard, until interrupted.")
@_http_port
@options.layout
@options.model
def demo(
    reviews: list[Path], comments: list[Path], keep: bool, http_port: int | None, layout: Layout, choice: ModelChoice
) -> None:
    """Stream a sample, or your files, through a throwaway Kafka and Redis, and print the rankings."""
    from opinery_streams.cli.tour import show_rankings
    from opinery_streams.local.deployment import LocalDeployment

    choice.load()
    listener = _listen(http_port) if keep else None
    files = {"reviews": reviews, "comments": comments}
    if not reviews and not comments:
        say("The sample's reviews and comments are made up.")
        files = {kind: [_SAMPLE / f"{kind}.jsonl"] for kind in KINDS}
    _treat_signals_as_ctrl_c()
    with (
        Inputs(layout, *KINDS) as inputs,
        TemporaryDirectory(prefix="opinery-demo-") as folder,
        LocalDeployment(Path(folder), None, say) as local,
    ):
        local.start_worker(choice.as_arguments(), log=Path(folder, "worker.log"))
        for kind in KINDS:
            if files[kind]:
                send(local.settings, kind, inputs.events(kind, files[kind]))
        run(local.settings, local.watching(show_rankings(local.settings)))
        if listener:
            local.start_dashboard(listener)
            variables = f"OPINERY_KAFKA={local.settings.kafka} OPINERY_REDIS={local.settings.redis}"
            say(f"Still running; Ctrl-C stops it. To use it from another terminal: export {variables}")
            local.supervise()


def _listen(port: int | None) -> "Listener":
    """Before the servers start, so that a busy port does not wait for them."""
    from opinery_streams.base.monitoring.logs import start_logging
    from opinery_streams.web.access import Listener

    start_logging(as_json=False)
    return Listener.open(serve.HOST, serve.PORT, 0) if port is None else Listener.open(serve.HOST, port)


def _treat_signals_as_ctrl_c() -> None:
    """So that SIGTERM, and a closed terminal, stop the servers in as good order as Ctrl-C does."""
    for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup
            signal.signal(number, signal.default_int_handler)


COMMANDS = [up, demo]
