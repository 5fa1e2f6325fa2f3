"""Gets a model ready for use."""

import os
import sys
from collections.abc import Callable

from opinery.analysis.analyzer import Analyzer
from opinery.model.folder import Model
from opinery.text.builtin.tagger import BUILTIN
from opinery_streams.downloads.pipeline import ensure_spacy_pipeline


def ready_analyzer(model: Model, report: Callable[[str], None]) -> Analyzer:
    """Fetches the tagger if need be, and raises if the model has a fault."""
    if model.settings.tagger != BUILTIN:
        ensure_spacy_pipeline(model.settings.tagger, report)
    analyzer = Analyzer(model, len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1)
    analyzer.check()
    return analyzer
