"""How many people use each word in each region (section 4.2)."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from opinery.base.arrays import Bools, Ints, split_by
from opinery.base.events import Comment
from opinery.text.tokens import Tokens

MIN_REGION_PEOPLE = 500  # the paper's smallest region had 603


class RegionCounts(Counter[str]):
    """How many people use each word in one region, or in a pool of them."""

    names: Sequence[str] = ()  # "" stands for the comments that name no region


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

    def by_region(self) -> list[RegionCounts]:
        """The counts of each large region, and of the small ones as one.

        If those are still too few, they join the smallest large region.
        """
        names = sorted(self._regions, key=lambda name: (-self._regions[name].people, name))
        large = [name for name in names if self._regions[name].people >= MIN_REGION_PEOPLE]
        pool = names[len(large) :]
        if large and self._pooled(pool).people < MIN_REGION_PEOPLE:
            pool.insert(0, large.pop())
        return [counts for group in [*([name] for name in large), pool] if (counts := self._people_by_word(group))]

    def _pooled(self, names: Sequence[str]) -> _Region:
        pool = _Region()
        for region in map(self._regions.__getitem__, names):
            pool.anonymous_people += region.anonymous_people
            pool.anonymous_words.update(region.anonymous_words)
            for author, words in region.words_by_author.items():
                pool.words_by_author[author] |= words
        return pool

    def _people_by_word(self, names: Sequence[str]) -> RegionCounts:
        region = self._pooled(names)
        counts = RegionCounts(region.anonymous_words)
        counts.update(word for words in region.words_by_author.values() for word in words)
        counts.names = names
        return counts
