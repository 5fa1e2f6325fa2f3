"""`fit`: builds a model from files."""

from pathlib import Path

import click

from opinery.errors import OpineryError
from opinery.events import KINDS
from opinery_streams.cli import options
from opinery_streams.cli.inputs import Inputs, load_analyzer
from opinery_streams.cli.options import ModelChoice
from opinery_streams.cli.output import progress, say
from opinery_streams.files import Layout


@click.command()
@click.argument("out", metavar="FOLDER", type=click.Path(file_okay=False, path_type=Path))
@click.option("--reviews", type=options.FILE, multiple=True, help="Learn resource verbs from this file.")
@click.option("--comments", type=options.FILE, multiple=True, help="Learn word weights from this file.")
@options.layout
@options.model
def fit(out: Path, reviews: list[Path], comments: list[Path], layout: Layout, choice: ModelChoice) -> None:
    """Build a model from your files, and write it to FOLDER.

    It starts from the shipped model, or from --model, and keeps whatever it has no files to learn from.
    With no files it only copies that model, for you to edit.
    """
    from opinery.model.fit import fit as fit_model

    refit = choice.model and choice.model.resolve() == out.resolve()
    if out.exists() and any(out.iterdir()) and not refit:
        raise OpineryError(f"{out} is not empty: choose a new folder, or add --model {out} to refit it in place")
    with Inputs(layout, *KINDS) as inputs:
        base = load_analyzer(choice).model
        review_events, comment_events = (
            list(inputs.events("reviews", reviews)),
            list(inputs.events("comments", comments)),
        )
        with progress("Fitting", len(review_events) + len(comment_events), " events") as bar:
            model = fit_model(base, review_events, comment_events, bar.update)
        model.save(out)
        say(f"Wrote model {model.digest} to {out}.")


COMMANDS = [fit]
