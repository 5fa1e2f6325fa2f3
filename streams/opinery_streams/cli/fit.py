"""`fit`: builds a model from files."""

from pathlib import Path

import click

from opinery.base.errors import OpineryError
from opinery.base.events import KINDS, Event
from opinery.model.folder import Model
from opinery.reviews.aspects.merges import MERGES_FILE
from opinery.reviews.aspects.names import NAMES_FILE
from opinery_streams.cli import options
from opinery_streams.cli.inputs import Inputs, load_analyzer, ratings_in, read_text
from opinery_streams.cli.options import ModelChoice
from opinery_streams.cli.output import progress, say
from opinery_streams.files import Layout


@click.command()
@click.argument("out", metavar="FOLDER", type=click.Path(file_okay=False, path_type=Path))
@click.option("--reviews", type=options.FILE, multiple=True, help="Learn resource verbs from this file.")
@click.option("--comments", type=options.FILE, multiple=True, help="Learn word weights from this file.")
@click.option("--ratings", type=options.FILE, help="Adapt quality to this table, with the columns photo and rating.")
@click.option(
    "--lexicon",
    type=options.FILE,
    help="Word orientations to use in place of VADER's: words with numbers, or the General Inquirer as text or CSV.",
)
@options.layout
@options.model
def fit(
    out: Path,
    reviews: list[Path],
    comments: list[Path],
    ratings: Path | None,
    lexicon: Path | None,
    layout: Layout,
    choice: ModelChoice,
) -> None:
    """Build a model from your files, and write it to FOLDER.

    It starts from the shipped model, or from --model, and keeps whatever it has no files to learn from.
    With no files it only copies that model, for you to edit.
    """
    from opinery.learning.fit import fit as fit_model

    if ratings and not comments:
        raise click.UsageError("--ratings needs --comments, with the comments on the rated photos")
    rated = ratings_in(ratings) if ratings else None
    refit = choice.model and choice.model.resolve() == out.resolve()
    if out.exists() and any(out.iterdir()) and not refit:
        raise OpineryError(f"{out} is not empty: choose a new folder, or add --model {out} to refit it in place")
    with Inputs(layout, *KINDS) as inputs:
        base = load_analyzer(choice).model
        base = _with_own_lexicon(base, lexicon) if lexicon else base
        review_events, comment_events = (
            list(inputs.events("reviews", reviews)),
            list(inputs.events("comments", comments)),
        )
        with progress("Fitting", len(review_events) + len(comment_events), " events") as bar:
            model = fit_model(base, review_events, comment_events, bar.update)
        model = model if rated is None else _with_ratings(model, comment_events, rated)
        model.save(out)
        say(f"Wrote model {model.digest} to {out}.")
        if reviews and MERGES_FILE in model.files:
            say(f"Revise {out / MERGES_FILE}: copy the merges that you agree with to {out / NAMES_FILE}.")
        if comments:
            _report_on_comments(base, model, out)


def _with_own_lexicon(model: Model, path: Path) -> Model:
    from opinery.learning.lexicon_formats import read_lexicon
    from opinery.photos.lexicon import ORIENTATIONS_FILE, orientations, sign, with_lexicon

    valences, left_out = read_lexicon(read_text(path), str(path))
    model = with_lexicon(model, valences)
    signs = orientations(model)
    overruled = sum(signs[word] != sign(valence) for word, valence in valences.items())
    say(
        f"Words from {path}: {len(valences):,}. Overruled by the model's {ORIENTATIONS_FILE}: {overruled:,}. "
        f"Left out, as they are not single words: {left_out:,}."
    )
    return model


def _with_ratings(model: Model, comments: list[Event], ratings: dict[str, float]) -> Model:
    from opinery.learning.fit import fit_to_ratings

    say("Fitting quality to the ratings.")
    fitted, photos, before, after = fit_to_ratings(model, comments, ratings)
    outcome = f"is now {after:.3f}, cross-validated" if after > before else "did not rise, so quality is as it was"
    say(f"On {photos:,} rated photos, Spearman's rho was {before:.3f}, and {outcome}.")
    return fitted


def _report_on_comments(base: Model, model: Model, out: Path) -> None:
    from opinery.photos.features import CANDIDATES_FILE, FEATURES_FILE
    from opinery.photos.weights import WEIGHTS_FILE, zipf_notes

    if model.content(WEIGHTS_FILE) is base.content(WEIGHTS_FILE):  # fitting never touched it
        say("No comment counts, so the word weights are as they were.")
        return
    for note in zipf_notes(model):
        say(note)
    say(f"Revise {out / CANDIDATES_FILE}: copy the nouns that name the photograph to {out / FEATURES_FILE}.")


COMMANDS = [fit]
