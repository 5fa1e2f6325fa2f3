"""The registry of parts. Under "parts", model.json names one for each role.

A part is a class that is built from a model and its `Reader`. reviews/pipeline.py and photos/pipeline.py say
what each role must do. A part's module is imported only when a model names it.
"""

from pkgutil import resolve_name
from typing import Any

from opinery.base.errors import OpineryError
from opinery.model.folder import SETTINGS_FILE, Model
from opinery.photos.pipeline import CommentPipeline
from opinery.reviews.pipeline import ReviewPipeline
from opinery.text.reader import Reader

PARTS = {
    "links": {
        "cues": "opinery.reviews.default.finder:CueFinder",
        "triples": "opinery.reviews.paper:TripleFinder",
    },
    "judge": {
        "learned": "opinery.reviews.default.judge:LearnedJudge",
        "quantifiers": "opinery.reviews.paper:QuantifierJudge",
    },
    "ranking": {
        "anchored-mre": "opinery.reviews.default.anchored:AnchoredRanker",
        "mre": "opinery.reviews.paper:MreRanker",
    },
    "aspects": {
        "learned": "opinery.reviews.aspects.finder:LearnedAspects",
        "none": "opinery.reviews.paper:NoAspects",
    },
    "figures": {
        "patterns": "opinery.reviews.figures.finder:PatternFigures",
        "none": "opinery.reviews.figures.absent:NoFigures",
    },
    "opinions": {
        "in-context": "opinery.photos.default.finder:OpinionsInContext",
        "patterns": "opinery.photos.paper:PatternOpinions",
    },
    "quality": {
        "learned": "opinery.photos.quality.score:LearnedQuality",
        "po": "opinery.photos.paper:PoAsQuality",
    },
}


def review_pipeline(model: Model, reader: Reader) -> ReviewPipeline:
    roles = "links", "judge", "ranking", "aspects", "figures"
    return ReviewPipeline(reader, *(_build(role, model, reader) for role in roles))


def comment_pipeline(model: Model, reader: Reader) -> CommentPipeline:
    return CommentPipeline(_build("opinions", model, reader), _build("quality", model, reader), model.settings.combine)


def _build(role: str, model: Model, reader: Reader) -> Any:
    if unknown := model.parts.keys() - PARTS.keys():
        raise OpineryError(f"the model's {SETTINGS_FILE} has a part {min(unknown)!r}: the roles are {', '.join(PARTS)}")
    if (name := model.parts.get(role)) not in PARTS[role]:
        raise OpineryError(f"the {role!r} part in the model's {SETTINGS_FILE} must be one of {', '.join(PARTS[role])}")
    return resolve_name(PARTS[role][name])(model, reader)
