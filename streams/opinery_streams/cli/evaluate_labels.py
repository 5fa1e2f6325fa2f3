"""`evaluate sentences` and `evaluate signs`: measure a model against labelled texts."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from opinery.base.errors import OpineryError
from opinery.learning.accuracy import Accuracy, Comparison, Miss, accuracy, macro_accuracy, misses
from opinery.learning.labels import LabelledComment, LabelledSentence, read_labelled
from opinery_streams.cli import options
from opinery_streams.cli.inputs import load_analyzer, read_text
from opinery_streams.cli.options import ModelChoice
from opinery_streams.cli.output import Format, print_rows, say

if TYPE_CHECKING:
    from opinery.learning.label_evaluation import Comparisons

_file = click.argument("file", type=options.FILE)
_misses = click.option("--misses", "list_misses", is_flag=True, help="List the wrong answers instead of the figures.")


@click.command()
@_file
@_misses
@options.model
@options.format_
def sentences(file: Path, list_misses: bool, choice: ModelChoice, format_: Format) -> None:
    """Precision, recall and F1 on labelled review sentences.

    \b
    FILE is JSON Lines like
    {"text": "It eats ink.", "usages": [{"resource": "ink", "polarity": "complaint"}]}
    {"text": "A dim screen.", "aspects": [{"term": "screen", "polarity": "complaint"}]}
    """
    from opinery.learning.label_evaluation import compare_aspects, compare_usages
    from opinery.reviews.synonyms import read_synonyms

    labelled = read_labelled(LabelledSentence, read_text(file))
    analyzer = load_analyzer(choice)
    comparisons = compare_usages(
        labelled,
        lambda texts: [found.usages for found in analyzer.review_rules.read(texts)],
        read_synonyms(analyzer.model),
    )
    if analyzer.model.parts["aspects"] != "none":
        comparisons |= compare_aspects(labelled, lambda texts: [it.aspects for it in analyzer.review_rules.read(texts)])
    elif any(row.aspects is not None for row in labelled.values()):
        say("The aspects are not measured, as the model reads none.")
    _print(comparisons, accuracy, list_misses, format_)


@click.command()
@_file
@_misses
@options.model
@options.format_
def signs(file: Path, list_misses: bool, choice: ModelChoice, format_: Format) -> None:
    """Macro precision, recall and F1 of the signs of PO and GS on labelled photo comments.

    \b
    FILE is JSON Lines like
    {"text": "A fine shot of an ugly wall.", "po": 1, "gs": -1}
    """
    from opinery.learning.label_evaluation import compare_signs

    labelled = read_labelled(LabelledComment, read_text(file))
    _print(compare_signs(labelled, load_analyzer(choice).comment_scores), macro_accuracy, list_misses, format_)


def _print(
    comparisons: "Comparisons",
    score: Callable[[str, Sequence[Comparison]], Accuracy],
    list_misses: bool,
    format_: Format,
) -> None:
    if not comparisons:
        raise OpineryError("the file has no labels to measure by: --help shows a labelled line")
    if list_misses:
        print_rows(Miss, [miss for name, texts in comparisons.items() for miss in misses(name, texts)], format_)
    else:
        print_rows(Accuracy, [score(name, texts) for name, texts in comparisons.items()], format_)
