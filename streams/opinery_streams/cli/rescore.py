"""`rescore`: moves a running deployment to another model."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from opinery.model.folder import METHODS, RULES, Method, Model
from opinery_streams.base.settings import Settings
from opinery_streams.cli import options
from opinery_streams.cli.options import ModelChoice
from opinery_streams.cli.output import printable, say
from opinery_streams.cli.services import with_client
from opinery_streams.cli.waiting import WaitDisplay

if TYPE_CHECKING:
    from opinery_streams.client import AsyncClient
    from opinery_streams.operations.rescore import Plan


# Flags only: an OPINERY_MODEL that was set for the first worker must not undo a later choice.
@click.command()
@click.option("--model", type=click.Path(file_okay=False, path_type=Path), help="Move to the model in this folder.")
@click.option("--method", type=click.Choice(METHODS), help="Move to the shipped model of this method.")
@click.option("--tagger", metavar="PIPELINE", help="Tag with this instead of the model's tagger.")
@click.option("--execute", is_flag=True, help="Do it, and wait until it is done. Without this, nothing changes.")
@options.settings
def rescore(model: Path | None, method: Method | None, tagger: str | None, execute: bool, settings: Settings) -> None:
    """Read every event again with another model. Rankings stay readable meanwhile.

    With no --model or --method it keeps the deployment's own model. If that is a shipped one, it takes this
    version's for the same method.
    """
    wanted = ModelChoice(model, method, None).load() if model or method else None

    async def work(client: "AsyncClient") -> None:
        plan = await client.plan_rescore(wanted, tagger=tagger, report=say)
        _print_plan(plan)
        if execute:
            recorded = "The model is recorded. If you interrupt this command, the workers go on."
            await client.rescore(plan, progress=WaitDisplay(recorded))
            say(f"Done: all results come from model {plan.new.digest}.")
        else:
            say(_what_execute_does(plan))

    with_client(settings, work)


def _print_plan(plan: "Plan") -> None:
    old = plan.old
    lines = {
        "from": _describe(old.model, old.choice.rules),
        "to": _describe(plan.new, RULES),
        "files that differ": ", ".join(plan.changed_files) or "none",
        "records to read": f"{plan.records:,}",
    }
    for name, value in lines.items():
        click.echo(f"{name:19}{printable(value)}")


def _describe(model: Model, rules: int) -> str:
    return f"model {model.digest} (method {model.settings.method}, tagger {model.settings.tagger}, rules {rules})"


def _what_execute_does(plan: "Plan") -> str:
    if plan.rewinds:
        return "Nothing was changed. Add --execute to do it."
    if plan.records:
        return "The events are already being read with this model. Add --execute to wait for the end."
    return "The deployment already uses this model."


COMMANDS = [rescore]
