import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from opinery.reviews.graph import LinkGraph, link_name
from opinery.reviews.hits import hub_scores
from opinery.reviews.mre import MOST_STEPS, TOLERANCE, mre

verbs = st.sampled_from(["use", "spend", "get", "take", "see"])
nouns = st.sampled_from(["gas", "ink", "color", "battery power", "time", "fun", "café"])
link_counts = st.dictionaries(st.builds(link_name, verbs, nouns), st.integers(1, 500), min_size=1)
verb_scores = st.dictionaries(verbs | st.just("unseen"), st.floats(0.01, 1), min_size=1)


def dense(links):
    pairs = [link.split("\t") for link in links]
    verbs, nouns = (sorted(set(names)) for names in zip(*pairs, strict=True))
    return verbs, nouns, np.array([[links.get(f"{verb}\t{noun}", 0) for noun in nouns] for verb in verbs])


def printed_mre(links, hubs, smoothing):
    """Figure 2 with Eq. 9 and 10, on the complete graph, in the paper's letters."""
    verbs, nouns, c = dense(links)
    V, N = range(len(verbs)), range(len(nouns))
    p_ij = [[(smoothing + c[i, j]) / (smoothing * len(N) + c[:, j].sum()) for j in N] for i in V]
    p_ji = [[(smoothing + c[i, j]) / (smoothing * len(V) + c[i, :].sum()) for j in N] for i in V]
    u = np.array([hubs.get(verb, min(hubs.values())) for verb in verbs])
    u, r, changes = u / u.sum(), np.zeros(len(N)), []
    while not changes or changes[-1] >= 0.01:
        next_r = np.array([sum(p_ij[i][j] * u[i] for i in V) for j in N])
        next_u = np.array([sum(p_ji[i][j] * next_r[j] for j in N) for i in V])
        next_r, next_u = next_r / next_r.sum(), next_u / next_u.sum()
        changes.append((abs(next_r - r).sum() + abs(next_u - u).sum()) / 2)
        r, u = next_r, next_u
    return dict(zip(nouns, r, strict=True)), changes


@given(link_counts, verb_scores, st.sampled_from([0, 0.01, 1]))
def test_mre_equals_the_printed_equations(links, hubs, smoothing):
    scores, changes = printed_mre(links, hubs, smoothing)
    solution = mre(LinkGraph.from_counts(links), hubs, smoothing)
    assert solution.scores == pytest.approx(scores)
    assert solution.changes == pytest.approx(changes)


@given(link_counts, verb_scores, st.randoms())
def test_the_order_of_links_changes_no_bit(links, hubs, random):
    graph = LinkGraph.from_counts(links)
    shuffled = LinkGraph.from_counts(dict(random.sample(list(links.items()), len(links))))
    assert mre(shuffled, hubs) == mre(graph, hubs)
    assert hub_scores(shuffled) == hub_scores(graph)


@given(link_counts, st.sampled_from([{}, {"use": 0.0}]))
def test_verbs_start_equal_when_none_has_a_score(links, hubs):
    assert mre(LinkGraph.from_counts(links), hubs).scores == pytest.approx(printed_mre(links, {"any": 1.0}, 0.01)[0])


def test_smoothing_puts_a_frequent_term_above_one_seen_once():
    links = {"use\tgas": 50, "use\tfluke": 1} | {f"see\tthing {number}": 1 for number in range(50)}
    graph, hubs = LinkGraph.from_counts(links), {"use": 1.0, "see": 0.1}
    smoothed, plain = mre(graph, hubs).scores, mre(graph, hubs, smoothing=0).scores
    assert smoothed["gas"] > 1.2 * smoothed["fluke"]
    assert plain["gas"] == pytest.approx(plain["fluke"])


def test_a_graph_too_large_for_a_dense_matrix_is_solved():
    links = {f"verb {number}\tnoun {number}": 1 + number % 3 for number in range(100_000)}
    solution = mre(LinkGraph.from_counts(links), {"verb 0": 1.0, "verb 1": 0.5})
    assert sum(solution.scores.values()) == pytest.approx(1)
    assert solution.changes[-1] < TOLERANCE
    assert len(solution.changes) < MOST_STEPS


@pytest.mark.parametrize("links", [{}, {"use\tgas": 0}])
def test_an_empty_graph_has_no_scores(links):
    graph = LinkGraph.from_counts(links)
    assert mre(graph, {"use": 1.0}) == ({}, [])
    assert hub_scores(graph) == {}


@given(link_counts)
def test_hits_equals_the_printed_equations(links):
    verbs, _, counts = dense(links)
    M, H = counts > 0, np.ones(len(verbs))
    for _ in range(1000):
        H = M @ (M.T @ H)
        H /= H.max()
    expected = dict(zip(verbs, H, strict=True))
    assert hub_scores(LinkGraph.from_counts(links)) == pytest.approx(expected, abs=1e-6)
