"""`evaluate comments`: measures the methods against a user's ratings."""

from pathlib import Path

import click

from opinery.base.errors import OpineryError
from opinery.model.folder import METHODS, Method
from opinery_streams.cli import options
from opinery_streams.cli.inputs import Inputs, each_method, ratings_in
from opinery_streams.cli.output import Format, print_rows, progress, say
from opinery_streams.files import Layout

_FEWEST_PHOTOS = 3


@click.command()
@options.files
@click.option("--ratings", type=options.FILE, required=True, help="A table with the columns photo and rating.")
@options.min_comments
@click.option("--method", type=click.Choice(METHODS), help="Measure only this method.")
@options.model_folder
@options.tagger
@options.format_
@options.layout
def comments(
    files: list[Path],
    ratings: Path,
    min_comments: int,
    method: Method | None,
    model: Path | None,
    tagger: str | None,
    format_: Format,
    layout: Layout,
) -> None:
    """Spearman's rho, Kendall's tau-b and ICC(1,1) against your ratings, for each method's quality, PO and GS.

    --model stands in for the shipped model of its method. Measure it on photos that it was not fitted to.
    """
    from opinery.analysis.batch import photo_rows
    from opinery.learning.comment_evaluation import Agreement, agreements
    from opinery_streams.operations.analyzers import ready_analyzer

    rated = ratings_in(ratings)
    models = each_method(model, tagger)
    with Inputs(layout, "comments") as inputs:
        events = list(inputs.events("comments", files))
        rankings = {}
        for name in [method] if method else METHODS:
            analyzer = ready_analyzer(models[name], say)
            with progress(f"Reading as {name}", len(events), " events") as bar:
                bar.iterable = events
                rankings[name] = photo_rows(analyzer, bar, reject=inputs.reject_event)
        # The methods skip different comments, and are measured on the same photos.
        fewest = max(min_comments, 1)
        photos = set(rated).intersection(
            *({row.photo for row in rows if row.comments >= fewest} for rows in rankings.values())
        )
        found = f"{len(photos):,} of {len(rated):,} rated photos have {fewest} or more comments that count"
        if len(photos) < _FEWEST_PHOTOS:
            raise OpineryError(f"{found}, and {_FEWEST_PHOTOS} must: check that both files name the photos alike")
        say(f"{found}.")
        results = []
        for name, rows in rankings.items():
            results += agreements(name, [row for row in rows if row.photo in photos], rated)
        print_rows(Agreement, results, format_)
