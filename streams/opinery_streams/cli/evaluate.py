"""`evaluate`: measures the methods on a user's files."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from opinery.base.errors import OpineryError
from opinery.base.events import Review
from opinery.model.folder import Model
from opinery_streams.cli import options
from opinery_streams.cli.evaluate_comments import comments
from opinery_streams.cli.evaluate_labels import sentences, signs
from opinery_streams.cli.inputs import Inputs, each_method, read_text
from opinery_streams.cli.output import Format, print_rows, printable, progress, say
from opinery_streams.files import Layout

if TYPE_CHECKING:
    from opinery.learning.review_evaluation import Measurement, Solutions


@click.group()
def evaluate() -> None:
    """Measure the methods on your own data."""


@evaluate.command()
@options.files
@click.option(
    "--terms",
    type=options.FILE,
    required=True,
    help='The true resources: lines of TERM or DOMAIN,TERM, or JSON like {"printer": ["ink"]}.',
)
@click.option(
    "--seeds",
    type=click.Choice(["own", "paper"]),
    default="own",
    show_default=True,
    help="With `paper`, both models are fitted to the files from the paper's ten seeds, so only those are left out.",
)
@options.model_folder
@options.tagger
@options.format_
@options.layout
def reviews(
    files: list[Path], terms: Path, seeds: str, model: Path | None, tagger: str | None, format_: Format, layout: Layout
) -> None:
    """Precision at 5, 10 and 20 for MRE, its five baselines and the default method, and the change at each step.

    Every method's seeds are left out of every ranking. --model stands in for the shipped model of its method.
    """
    from opinery.learning import review_evaluation as evaluation
    from opinery.learning.truth import true_terms

    listed = read_text(terms)
    paper, default = _models(model, tagger, paper_seeds=seeds == "paper")
    with Inputs(layout, "reviews") as inputs:
        domains = _by_domain(inputs, files)
        truth = true_terms(listed, domains)
        if not truth:
            raise OpineryError(f"{terms} has no term for the reviews' domains ({', '.join(domains) or 'none'})")
        left_out = evaluation.seed_terms(paper, default)
        for domain in domains:
            if domain in truth:
                remaining = len(evaluation.without_seeds(truth[domain], left_out))
                say(f"{domain}: {remaining:,} of {len(truth[domain]):,} true terms remain without the seeds.")
            else:
                say(f"{domain}: not measured, as it has no true terms.")
        solutions = _solve(paper, default, {domain: domains[domain] for domain in truth}, refit=seeds == "paper")
        rows = evaluation.precisions(solutions, truth, left_out) + evaluation.changes(solutions)
        if format_ == "table":
            _print_tables(rows, list(truth))
        else:
            print_rows(evaluation.Measurement, rows, format_)


def _models(folder: Path | None, tagger: str | None, *, paper_seeds: bool) -> tuple[Model, Model]:
    from opinery.reviews.paper import SEEDS_FILE
    from opinery_streams.operations.analyzers import ready_analyzer

    models = each_method(folder, tagger)
    seeds = {SEEDS_FILE: Model.shipped("paper").content(SEEDS_FILE)} if paper_seeds else {}
    paper, default = (
        ready_analyzer(model.with_files(seeds), say).model for model in (models["paper"], models["default"])
    )
    return paper, default


def _by_domain(inputs: Inputs, files: Sequence[Path]) -> dict[str, list[Review]]:
    from opinery.analysis.batch import current

    domains = defaultdict(list)
    for review in current(inputs.events("reviews", files)).results.values():
        domains[review.domain].append(review)
    return dict(sorted(domains.items()))


def _solve(paper: Model, default: Model, domains: dict[str, list[Review]], *, refit: bool) -> "Solutions":
    from opinery.learning.fit import fit
    from opinery.learning.review_evaluation import solve_as_default, solve_as_paper

    everything = [review for group in domains.values() for review in group]
    if refit:
        with progress("Fitting default", len(everything), " reviews") as bar:
            default = fit(default, everything, on_batch=bar.update)
    with progress("Reading as default", len(everything), " reviews") as bar:
        ours = solve_as_default(default, domains, bar.update)
    with progress("Reading as the paper", len(everything), " reviews") as bar:
        theirs = solve_as_paper(paper, domains, bar.update, refit=refit)
    return {domain: theirs[domain] | ours[domain] for domain in domains}


def _print_tables(rows: Sequence["Measurement"], domains: Sequence[str]) -> None:
    """As in the paper, a column for each domain."""
    from tabulate import tabulate

    tables: defaultdict[tuple[str, str], defaultdict[object, dict[str | None, float]]]
    tables = defaultdict(lambda: defaultdict(dict))
    for row in rows:
        if row.measure == "precision":
            tables[f"Precision at {row.at}", "method"][row.method][row.domain] = row.value
        else:
            tables[f"Change at each step: {row.method}", "step"][row.at][row.domain] = row.value
    for (title, first), lines in tables.items():
        columns, digits = ([*domains, None], ".2f") if first == "method" else (list(domains), ".2g")
        headers = [first, *(printable(column or "average") for column in columns)]
        cells = [[name, *map(values.get, columns)] for name, values in lines.items()]
        click.secho(title, bold=True)
        click.echo(tabulate(cells, headers, floatfmt=digits) + "\n")


evaluate.add_command(comments)
evaluate.add_command(sentences)
evaluate.add_command(signs)
COMMANDS = [evaluate]
