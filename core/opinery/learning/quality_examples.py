"""Rated photos, as matrices to learn from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import ndtri
from scipy.stats import rankdata

from opinery.analysis.analyzer import Analyzer, in_batches
from opinery.base.arrays import Floats, Ints
from opinery.base.events import Comment
from opinery.model.folder import Model
from opinery.photos.quality.clues import ANY_COMMENT, find_clues
from opinery.photos.quality.score import PRIOR_COMMENTS, dilution


@dataclass(frozen=True)
class Examples:
    photos: list[str]
    comments: Ints  # how many count, for each photo
    keys: Ints  # ascending, from ANY_COMMENT
    clues: csr_array  # comments by keys, diluted
    pooling: csr_array  # photos by comments: a comment's share in its photo's quality

    @classmethod
    def read(cls, model: Model, comments: Sequence[Comment]) -> "Examples":
        """Skipped comments are left out."""
        finder = Analyzer(model).comment_rules.finder
        photos: list[str] = []
        keys, rows = [np.array([ANY_COMMENT])], [np.zeros(0, np.int64)]
        values: list[Floats] = [np.zeros(0)]
        # Sorted, so that the order of a file can't change how sums are rounded.
        for batch in in_batches(sorted(comments, key=lambda comment: (comment.photo, comment.text))):
            opinions = finder.find([comment.text for comment in batch])
            found = find_clues(opinions.tokens, opinions.scored)
            texts, row = np.unique(found.texts, return_inverse=True)
            keys.append(found.keys)
            rows.append(row + len(photos))
            values.append(dilution(found.lengths)[found.texts])
            photos += [batch[text].photo for text in texts]
        distinct, columns = np.unique(np.concatenate(keys), return_inverse=True)
        clues = csr_array((np.concatenate(values), (np.concatenate(rows), columns[1:])), (len(photos), len(distinct)))
        names, owners, counts = np.unique(np.array(photos, object), return_inverse=True, return_counts=True)
        shares = 1 / (counts[owners] + PRIOR_COMMENTS)
        pooling = csr_array((shares, (owners, np.arange(len(photos)))), (len(names), len(photos)))
        return cls(names.tolist(), counts, distinct, clues, pooling)


def normal_scores(ratings: Mapping[str, float], photos: Sequence[str]) -> Floats:
    """The photos' ratings in standard deviations, from their order alone, so that any scale serves."""
    scores: Floats = ndtri(rankdata([ratings[photo] for photo in photos]) / (len(photos) + 1))
    return scores
