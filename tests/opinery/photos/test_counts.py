from opinery.base.events import Comment
from opinery.photos.counts import MIN_REGION_PEOPLE, WordCounts
from opinery.text.tokenizer import Tokenizer


def count(*rows):
    comments = [Comment("id", "photo", text, author, region=region) for text, author, region in rows]
    tokens = Tokenizer()([comment.text for comment in comments])
    counts = WordCounts()
    counts.add(comments, tokens, tokens.word, ~tokens.boundary)
    return counts.by_region()


def crowd(text, region, people=MIN_REGION_PEOPLE):
    return [(text, f"{text}{number}", region) for number in range(people)]


def test_a_person_counts_once_and_a_comment_with_no_author_is_a_person():
    rows = [("nice nice", "ann", None), ("nice", "ann", None), ("sad sad", None, None), ("sad", None, None)]
    assert count(*rows) == [{"nice": 1, "sad": 2}]


def test_a_person_counts_in_each_large_region_and_no_region_is_one():
    regions = count(*crowd("nice", "krakow"), *crowd("nice", None))
    assert regions == [{"nice": MIN_REGION_PEOPLE}] * 2


def test_small_regions_are_pooled_and_a_person_counts_once_in_the_pool():
    small = [*crowd("sad", "a", 300), *crowd("sad", "b", 300), *crowd("odd", "c", 300)]
    assert count(*crowd("nice", "krakow"), *small) == [{"nice": MIN_REGION_PEOPLE}, {"sad": 300, "odd": 300}]


def test_a_small_pool_joins_the_smallest_large_region():
    regions = count(*crowd("nice", "krakow", 700), *crowd("sad", "dachau", 600), ("odd", None, "wisla"))
    assert regions == [{"nice": 700}, {"sad": 600, "odd": 1}]
