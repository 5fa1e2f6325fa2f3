"""A made-up photo site whose people have slang of their own."""

import random

from opinery.base.events import Comment

_REMARKS = ["Terrible, blurry photo.", "A bit too dark.", "Nice shot.", "Lovely light.", "Stunning, a perfect image!"]
_SLANG = ["This one is zorp.", "It is a tree.", "This one is blick."]


def rated_site(photos, seed=0, slang=1.0):
    """Comments and ratings. `slang` is how much of a rating only the slang tells."""
    rng, comments, ratings = random.Random(seed), [], {}
    for number in range(photos):
        photo, plain, local = f"p{number}", rng.random(), rng.random()
        ratings[photo] = plain + slang * local + rng.gauss(0, 0.1)
        for turn in range(rng.randint(1, 6)):
            text = f"{_near(rng, _REMARKS, plain)} {_near(rng, _SLANG, local)}"
            comments.append(Comment(f"{photo}-{turn}", photo, text))
    return comments, ratings


def _near(rng, choices, share):
    return choices[min(max(int(rng.gauss(share, 0.15) * len(choices)), 0), len(choices) - 1)]
