import warnings
from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, stats

from skfilm.graph._adjacency import as_adjacency
from skfilm.graph._steps import END
from skfilm.graph._walks import Walker

# It imports pkg_resources, which warns of its own retirement.
with warnings.catch_warnings(action="ignore"):
    from node2vec import Node2Vec


def walk(graph, *, p=1, q=1, walk_length=20, n_walks=1, n_threads=1, seed=0):
    adjacency = as_adjacency(graph, "weight")
    walker = Walker(adjacency, p=p, q=q, walk_length=walk_length, seed=seed)
    with ThreadPoolExecutor(n_threads) as threads:
        return np.concatenate(list(walker.batches(n_walks, threads, n_threads)))


def small_graph(kind):
    """Triangles, squares, a hub, a leaf and a loop: every kind of step."""
    graph = nx.gnp_random_graph(9, 0.35, seed=1, directed=kind == "directed")
    graph.add_edges_from([(0, node) for node in range(1, 10)] + [(9, 0), (3, 3)])
    nx.add_cycle(graph, range(9))
    if kind != "unweighted":
        rng = np.random.default_rng(0)
        for link in graph.edges:
            graph.edges[link]["weight"] = rng.lognormal()
    return graph


def goodness_of_fit(counts, chances):
    """Return the p-value of a chi-squared test over many rows of counts."""
    statistic = freedom = 0
    for observed, shares in zip(counts, chances, strict=True):
        expected = observed.sum() * shares
        is_rare = expected < 5
        assert (
            stats.poisson.sf(observed[is_rare].sum() - 1, expected[is_rare].sum())
            > 1e-6
        )
        statistic += ((observed - expected)[~is_rare] ** 2 / expected[~is_rare]).sum()
        freedom += max(0, (~is_rare).sum() - 1)
    assert freedom > 10
    return stats.chi2.sf(statistic, freedom)


def second_steps(graph, walks, oracle):
    counts = np.zeros([len(graph)] * 3)
    np.add.at(counts, (walks[:, :-2], walks[:, 1:-1], walks[:, 2:]), 1)
    pairs = [(before, node) for before in graph for node in graph[before]]
    rows = [counts[before, node, oracle[node]["neighbors"]] for before, node in pairs]
    assert sum(row.sum() for row in rows) == counts.sum()
    return rows, [oracle[node]["probabilities"][before] for before, node in pairs]


def node2vec_chances(graph, p, q):
    return Node2Vec(graph, p=p, q=q, num_walks=1, walk_length=2, quiet=True).d_graph


@pytest.mark.parametrize("kind", ["unweighted", "weighted", "directed"])
@pytest.mark.parametrize(
    ("p", "q"),
    [(1, 1), (0.25, 0.25), (0.5, 2), (4, 0.5), (0.05, 1), (50, 50), (1e6, 1e-6)],
)
def test_steps_have_the_chances_that_the_node2vec_package_computes(kind, p, q):
    graph = small_graph(kind)
    walks = walk(graph, p=p, q=q, walk_length=1000, n_walks=30)
    oracle = node2vec_chances(graph, p, q)
    assert goodness_of_fit(*second_steps(graph, walks, oracle)) > 1e-3


def test_that_comparison_notices_a_tenth_off_q():
    graph = small_graph("weighted")
    walks = walk(graph, p=0.5, q=1.8, walk_length=1000, n_walks=30)
    oracle = node2vec_chances(graph, 0.5, 2)
    assert goodness_of_fit(*second_steps(graph, walks, oracle)) < 1e-9


def test_the_first_step_follows_the_weights_alone():
    graph = small_graph("weighted")
    copies = sparse.block_diag([as_adjacency(graph, "weight")] * 500)
    walks = walk(copies, p=0.1, q=10, walk_length=2, n_walks=10) % len(graph)
    oracle = node2vec_chances(graph, 0.1, 10)
    counts = np.zeros([len(graph)] * 2)
    np.add.at(counts, tuple(walks.T), 1)
    rows = [counts[node, oracle[node]["neighbors"]] for node in graph]
    chances = [oracle[node]["first_travel_key"] for node in graph]
    assert goodness_of_fit(rows, chances) > 1e-3


def test_the_seed_decides_the_walks_and_the_threads_do_not():
    graph = nx.barabasi_albert_graph(300, 3, seed=0)
    walks = walk(graph, p=0.5, q=2, n_walks=3)
    for n_threads in (2, 7):
        again = walk(graph, p=0.5, q=2, n_walks=3, n_threads=n_threads)
        np.testing.assert_array_equal(again, walks)
    assert (walk(graph, p=0.5, q=2, n_walks=3, seed=1) != walks).mean() > 0.9


def test_a_walk_stops_at_a_dead_end_and_none_starts_from_a_lone_node():
    graph = nx.DiGraph([(0, 1), (1, 2)])
    graph.add_node(3)
    walks = sorted(walk(graph, q=2, walk_length=4).tolist())
    assert walks == [[0, 1, 2, END], [1, 2, END, END], [2, END, END, END]]


def test_a_hub_is_crossed_exactly_when_rejection_would_never_accept():
    # At the hub, going back weighs as much as all other leaves together.
    n_leaves = 20_001
    walks = walk(nx.star_graph(n_leaves), p=1e9, q=1e9 * (n_leaves - 1), walk_length=9)
    leaves = walks[walks[:, 0] != 0, ::2]
    assert (leaves[:, 1:] == leaves[:, :-1]).mean() == pytest.approx(0.5, abs=0.01)


EXTREMES = st.sampled_from([5e-324, 1e-9, 0.5, 1, 3, 1e9, 1.7e308])


@given(
    st.dictionaries(st.tuples(*[st.integers(0, 5)] * 2), EXTREMES, min_size=1),
    EXTREMES,
    EXTREMES,
)
def test_walks_follow_links_at_any_weights_p_and_q(weights, p, q):
    matrix = np.zeros((6, 6))
    matrix[tuple(np.transpose(list(weights)))] = list(weights.values())
    walks = walk(matrix, p=p, q=q)
    sources, targets = walks[:, :-1], walks[:, 1:]
    assert matrix[sources[targets != END], targets[targets != END]].all()
    assert not matrix[sources[(sources != END) & (targets == END)]].any()
