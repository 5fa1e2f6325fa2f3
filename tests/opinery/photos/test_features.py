from opinery.photos.features import candidates


def test_a_candidate_occurs_in_four_regions_of_five():
    regions = [{"shot": 2, "light": 9, "castle": 99}] * 3 + [{"shot": 2, "light": 9}, {"shot": 2}]
    assert candidates(regions) == ["light", "shot"]


def test_the_hundred_most_frequent_are_candidates():
    assert candidates([{f"n{count}": count for count in range(1, 151)}]) == [
        f"n{count}" for count in range(150, 50, -1)
    ]
