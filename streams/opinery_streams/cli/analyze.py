"""`analyze`: a file's results, with no services."""

from dataclasses import replace
from itertools import islice
from pathlib import Path

import click

from opinery.base.errors import OpineryError
from opinery.base.rows import AspectRow, PhotoRow, PhotoScore, ResourceRow
from opinery.questions.aspects import TopAspects
from opinery.questions.periods import without_time
from opinery.questions.rankings import TopPhotos, TopResources
from opinery_streams.cli import options
from opinery_streams.cli.inputs import Inputs, load_analyzer
from opinery_streams.cli.options import ModelChoice, Terms, View, When
from opinery_streams.cli.output import print_json_lines, print_rows, say
from opinery_streams.cli.products import period_question, print_periods, print_report, product_option, product_question
from opinery_streams.files import Layout

_each = click.option(
    "--each", is_flag=True, help="A row for each finding, with its sentence; in jsonl, for each event."
)


@click.group()
def analyze() -> None:
    """Rank what is in a file, with no Kafka and no Redis."""


@analyze.command()
@options.files
@_each
@options.domain
@click.option("--aspects", "by_aspect", is_flag=True, help="Rank what reviews judge, in place of resources.")
@options.terms
@click.option("--periods", is_flag=True, help="A row for each month, or each --per, with praise and complaints.")
@product_option
@options.when
@options.view
@options.layout
@options.model
def reviews(
    files: list[Path],
    each: bool,
    domain: str,
    by_aspect: bool,
    terms: Terms,
    periods: bool,
    product: str | None,
    when: When,
    view: View,
    layout: Layout,
    choice: ModelChoice,
) -> None:
    """What each kind of product uses up; with --resource or --aspect, which products are praised or blamed."""
    if each and (terms.names or by_aspect or when.per or view.worst):
        raise click.UsageError("--each ranks nothing, so it takes no --resource, --aspect, --aspects, --per or --worst")
    if by_aspect and (terms.names or periods):
        raise click.UsageError("--aspects ranks aspects, so it takes no --resource, --aspect or --periods")
    if when.per and not terms.names:
        raise click.UsageError("--per shows each product's trend: name a resource with --resource, or an --aspect")
    if product is not None and not (periods or by_aspect):
        raise click.UsageError("--product goes with --periods or --aspects")
    by_period = period_question(domain, terms, product, when, view) if periods else None
    from opinery.analysis import batch
    from opinery.questions import findings
    from opinery.questions.memory import MemoryTotals

    limit = view.limit(all_unless_table=True)
    timed: dict[str, bool] = {}
    layout = replace(layout, fallbacks={"domain": domain} if domain else {})
    with Inputs(layout, "reviews", remember=each and view.format_ != "jsonl") as inputs:
        analyzer, events = load_analyzer(choice), inputs.events("reviews", files)
        if domain:
            events = batch.only_domain(events, domain)
        if when.months.is_bounded and not terms.names:  # products are picked from monthly totals, as in `top`
            events = batch.only_months(events, when.months, timed)
        if each:
            results = batch.each_review(analyzer, events, inputs.reject_event)
            if domain and not results and not timed:
                raise OpineryError(f"no review has the domain {domain!r}")
            if view.format_ == "jsonl":
                print_json_lines(results[: view.count])
            else:
                pairs = ((inputs.originals[result.id], result) for result in results)
                found = findings.review_findings(analyzer, pairs, inputs.origins)
                print_rows(findings.ReviewFinding, islice(found, view.count), view.format_)
        else:
            totals = MemoryTotals.of_reviews(analyzer, events, inputs.reject_event)
            domains = totals.reviews
            if domain and not domains and not timed:
                raise OpineryError(f"no review has the domain {domain!r}")
            if by_period:
                print_periods(totals.ask(by_period), limit, view.format_)
            elif terms.names:
                print_report(totals.ask(product_question(domain, terms, when, view, limit)), when, view.format_)
                if domains and not any(review.product for reviews in domains.values() for review in reviews):
                    say("If a column names the product, add --column product=NAME.")
            elif timed and not domains:
                say("No review is from that time.")
                print_rows(AspectRow if by_aspect else ResourceRow, [], view.format_)
            elif by_aspect:
                print_rows(AspectRow, totals.ask(TopAspects(domain, limit, view.worst, product)), view.format_)
            else:
                print_rows(ResourceRow, totals.ask(TopResources(domain, limit, view.worst)), view.format_)
        if timed:
            say(without_time(len(timed) - sum(timed.values()), len(timed)))


@analyze.command()
@options.files
@_each
@options.by
@options.region
@options.min_comments
@options.view
@options.layout
@options.model
def comments(
    files: list[Path],
    each: bool,
    by: PhotoScore,
    region: str,
    min_comments: int,
    view: View,
    layout: Layout,
    choice: ModelChoice,
) -> None:
    """What people think of each photograph (PO), and how they feel about its subject (GS)."""
    if each and min_comments:
        raise click.UsageError("--each ranks nothing, so it takes no --min-comments")
    from opinery.analysis import batch
    from opinery.questions import findings
    from opinery.questions.memory import MemoryTotals

    limit = view.limit(all_unless_table=True)
    with Inputs(layout, "comments", remember=each and view.format_ != "jsonl") as inputs:
        analyzer, events = load_analyzer(choice), inputs.events("comments", files)
        if each:
            order = by if view.worst or options.typed("by") else None
            results = batch.each_comment(
                analyzer, events, inputs.reject_event, region=region, by=order, worst=view.worst
            )
            if view.format_ == "jsonl":
                print_json_lines(results[: view.count])
            else:
                pairs = ((inputs.originals[result.id], result) for result in results)
                found = findings.comment_findings(analyzer, pairs, inputs.origins)
                print_rows(findings.CommentFinding, islice(found, view.count), view.format_)
        else:
            totals = MemoryTotals.of_comments(analyzer, events, inputs.reject_event)
            print_rows(PhotoRow, totals.ask(TopPhotos(by, region, limit, view.worst, min_comments)), view.format_)


COMMANDS = [analyze]
