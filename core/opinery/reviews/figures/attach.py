"""Puts a review's figures on its usages."""

from collections.abc import Sequence
from operator import attrgetter

from opinery.reviews.graph import link_name
from opinery.reviews.rules import Findings, StatedFigure, Usage


def attach_figures(findings: Findings, figures: Sequence[StatedFigure]) -> None:
    """Each goes to the nearest remark on its resource in its sentence, or else is a neutral usage with its link."""
    for figure, resources, verb, (start, end), (sentence_start, sentence_end) in figures:
        remarks = [
            usage
            for usage in findings.usages
            if usage.resource in resources and sentence_start <= usage.start < sentence_end and not usage.figure
        ]
        if remarks:
            min((abs(usage.start - start), place, usage) for place, usage in enumerate(remarks))[-1].figure = figure
        else:
            findings.links.append(link_name(verb, resources[0]))
            findings.usages.append(Usage(resources[0], "neutral", verb, None, start, end, "states a figure", figure))
            findings.usages.sort(key=attrgetter("start"))
