"""How many people use each word in each region (section 4.2)."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from opinery.arrays import Bools, Ints, split_by
from opinery.events import Comment
from opinery.text.tokens import Tokens

MIN_REGION_PEOPLE = 500  # the paper's smallest region had 603


@dataclass
class _Region:
    words_by_author: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    anonymous_people: int = 0
    anonymous_words: Counter[str] = field(default_factory=Counter)

    @property
    def people(self) -> int:
        return len(self.words_by_author) + self.anonymous_people


class WordCounts:
    """Counts a word once for each person and region. A comment with no author is a person of its own."""

    def __init__(self) -> None:
        self._regions: defaultdict[str, _Region] = defaultdict(_Region)

    def add(self, comments: Sequence[Comment], tokens: Tokens, words: Ints, wanted: Bools) -> None:
        """Count the wanted entries of `words`, a column of the comments' tokens."""
        used = split_by(tokens.text[wanted], tokens.vocabulary.spell(words[wanted]), len(comments))
        for text in set(tokens.text[~tokens.boundary].tolist()):  # skipped comments have no tokens
            comment = comments[text]
            region = self._regions[comment.region or ""]
            if comment.author:
                region.words_by_author[comment.author].update(used[text])
            else:
                region.anonymous_people += 1
                region.anonymous_words.update(set(used[text]))

    def by_region(self) -> list[Counter[str]]:
        """The counts of each large region, and of the small ones as one.

        If those are still too few, they join the smallest large region.
        """
        regions = [self._regions[name] for name in sorted(self._regions)]
        regions.sort(key=lambda region: -region.people)
        large = [region for region in regions if region.people >= MIN_REGION_PEOPLE]
        pool = regions[len(large) :]
        if large and _pooled(pool).people < MIN_REGION_PEOPLE:
            pool.append(large.pop())
        return [counts for region in [*large, _pooled(pool)] if (counts := _people_by_word(region))]


def _pooled(regions: list[_Region]) -> _Region:
    pool = _Region()
    for region in regions:
        pool.anonymous_people += region.anonymous_people
        pool.anonymous_words.update(region.anonymous_words)
        for author, words in region.words_by_author.items():
            pool.words_by_author[author] |= words
    return pool


def _people_by_word(region: _Region) -> Counter[str]:
    return region.anonymous_words + Counter(word for words in region.words_by_author.values() for word in words)
