from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import numpy as np
import pytest
from gensim.models import Word2Vec
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.model_selection import cross_val_score

from skfilm import embed_graph
from skfilm.graph._adjacency import as_adjacency
from skfilm.graph._parts import own_cells
from skfilm.graph._skip_gram import train_skip_gram
from skfilm.graph._walks import Walker

QUICK = {"n_components": 8, "n_walks": 2, "walk_length": 20, "random_state": 0}


@pytest.fixture(scope="module")
def communities():
    """Six groups, mixed enough that no engine tells them all apart."""
    graph = nx.planted_partition_graph(6, 100, 0.06, 0.006, seed=0)
    return graph, np.arange(600) // 100


def accuracy(vectors, groups):
    return cross_val_score(LogisticRegression(max_iter=500), vectors, groups).mean()


@pytest.mark.parametrize(("p", "q"), [(0.5, 2), (2, 0.5)])
def test_vectors_are_as_good_as_gensims_from_the_same_walks(communities, p, q):
    graph, groups = communities
    walker = Walker(as_adjacency(graph, None), p=p, q=q, walk_length=40, seed=0)
    with ThreadPoolExecutor(1) as threads:
        batches = list(walker.batches(10, threads, 1))
    walks = np.concatenate(batches).astype(str).tolist()
    peer = Word2Vec(walks, vector_size=24, sg=1, epochs=1, min_count=0, workers=1).wv
    target = accuracy(peer[[str(node) for node in graph]], groups)
    assert 0.6 < target < 0.97

    for n_threads in (1, 2):
        with ThreadPoolExecutor(n_threads) as threads:
            vectors = train_skip_gram(
                batches,
                walker.count_visits(batches),
                total_walks=len(walks),
                n_components=24,
                window=5,
                n_negatives=5,
                learning_rate=0.025,
                threads=threads,
                n_threads=n_threads,
                rng=np.random.default_rng(0),
            )
        assert accuracy(vectors, groups) > target - 0.015


@pytest.mark.parametrize("n_jobs", [1, 2, 3])
def test_a_seed_and_thread_count_fix_the_vectors(n_jobs):
    graph = nx.barabasi_albert_graph(1000, 2, seed=0)
    first, second, other = (
        embed_graph(graph, **QUICK | {"random_state": seed, "n_jobs": n_jobs})
        for seed in (0, 0, 1)
    )
    np.testing.assert_array_equal(first, second)
    assert not np.allclose(first, other)


@pytest.mark.parametrize("n_parts", [1, 2, 3, 4])
def test_threads_share_no_cell_and_the_pairs_that_meet_stand_for_all(n_parts):
    meetings = np.zeros((n_parts**2, n_parts**2))
    for turn in range(n_parts):
        parts = np.array([own_cells(n_parts, turn, part) for part in range(n_parts)])
        assert (parts.sum(axis=0) == 1).all()
        meetings += parts.T @ parts
    np.fill_diagonal(meetings, 1)
    assert meetings.mean() == pytest.approx(1 - (n_parts - 1) / n_parts**2)


@pytest.mark.parametrize("n_jobs", [2, 4])
@pytest.mark.parametrize("p", [1e-9, 1])
def test_a_hub_in_another_threads_part_does_no_harm(n_jobs, p):
    vectors = embed_graph(nx.star_graph(1100), p=p, n_jobs=n_jobs, **QUICK)
    assert np.linalg.norm(vectors, axis=1).max() < 15


def test_a_random_state_instance_seeds_it():
    first, second = (
        embed_graph(nx.path_graph(4), **QUICK | {"random_state": state})
        for state in (np.random.RandomState(0), np.random.RandomState(0))
    )
    np.testing.assert_array_equal(first, second)


@pytest.mark.parametrize(
    "graph",
    [nx.path_graph(2), nx.star_graph(5), nx.star_graph(300), nx.cycle_graph(30)],
    ids=["pair", "star", "hub", "ring"],
)
@pytest.mark.parametrize(
    "settings",
    [
        {"p": 0.5, "q": 2},
        {"p": 1e-9, "q": 1e9},
        {"p": 1e9, "q": 1e-9},
        {"window": 70, "learning_rate": 0.2},
        {"learning_rate": 1},
    ],
    ids=str,
)
def test_repeated_nodes_do_not_blow_up(graph, settings):
    n_walks = 600 // len(graph)
    vectors = embed_graph(
        graph, n_components=16, n_walks=n_walks, random_state=0, **settings
    )
    assert np.linalg.norm(vectors, axis=1).max() < 15


@pytest.mark.parametrize(("p", "q"), [(1, 1), (0.25, 4), (4, 0.25)])
def test_a_tiny_graph_is_learnt_at_the_defaults(p, q):
    similarity = cosine_similarity(
        embed_graph(nx.barbell_graph(6, 0), p=p, q=q, random_state=0)
    )
    assert similarity[:5, :5].min() > similarity[:5, 7:].max() + 0.3


def test_weights_decide_who_is_close():
    graph = nx.complete_graph(20)
    for first, second in graph.edges:
        graph.edges[first, second]["strength"] = 50 if first % 2 == second % 2 else 1
    similarity = cosine_similarity(
        embed_graph(graph, weight="strength", random_state=0)
    )
    assert similarity[::2, ::2].min() > similarity[::2, 1::2].max()


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph])
def test_any_node_names_give_the_rows_of_the_graphs_matrix(kind):
    graph = kind()
    graph.add_nodes_from(["z", 3, ("a", 1), "3", "alone"])
    graph.add_edges_from([("3", "z"), (3, "z"), ("z", 3), (3, 3), (3, ("a", 1))])
    graph.add_edge("3", ("a", 1), weight=2.5)
    vectors = embed_graph(graph, **QUICK)
    assert vectors.any(axis=1).tolist() == [True, True, True, True, False]

    matrix = nx.to_scipy_sparse_array(graph)
    for form in (matrix, sparse.coo_matrix(matrix), matrix.tocsc(), matrix.toarray()):
        np.testing.assert_array_equal(embed_graph(form, **QUICK), vectors)


def test_a_weight_of_zero_is_no_link_and_the_matrix_is_not_changed():
    # Unsorted, with a stored zero.
    matrix = sparse.csr_array(([0.0, 1, 1, 0], [2, 1, 0, 0], [0, 2, 3, 4]))
    vectors = embed_graph(matrix, **QUICK)
    assert vectors.any(axis=1).tolist() == [True, True, False]
    assert matrix.indices.tolist() == [2, 1, 0, 0]
    assert matrix.data.tolist() == [0, 1, 1, 0]

    graph = nx.Graph([(0, 1), (0, 2, {"weight": 0})])
    np.testing.assert_array_equal(embed_graph(graph, **QUICK), vectors)


@pytest.mark.parametrize("n_nodes", [0, 3])
def test_a_graph_with_no_links_gives_zeros(n_nodes):
    vectors = embed_graph(nx.empty_graph(n_nodes), **QUICK)
    np.testing.assert_array_equal(vectors, np.zeros((n_nodes, 8)))


@pytest.mark.parametrize("weight", [-2.0, np.nan, np.inf, "heavy", None])
def test_a_bad_weight_is_named_even_beside_a_good_one(weight):
    graph = nx.MultiGraph([("a", "b", {"weight": 5}), ("a", "b", {"weight": weight})])
    with pytest.raises(ValueError, match=f"from 'a' to 'b' has weight {weight!r}"):
        embed_graph(graph)


@pytest.mark.parametrize(
    ("graph", "error", "message"),
    [
        (sparse.csr_array([[0, 1], [-3, 0]]), ValueError, "from 1 to 0 has weight -3"),
        (sparse.csr_array((2, 3)), ValueError, r"shape \(2, 3\), but must be square"),
        ([("a", "b")], TypeError, "not a list"),
    ],
)
def test_a_bad_graph_is_refused(graph, error, message):
    with pytest.raises(error, match=message):
        embed_graph(graph)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("p", 0),
        ("q", -1),
        ("q", np.nan),
        ("n_components", 0),
        ("walk_length", 1),
        ("n_walks", 2.5),
        ("window", 0),
        ("learning_rate", 2),
        ("n_jobs", 0),
    ],
)
def test_a_bad_parameter_is_named(name, value):
    with pytest.raises(ValueError, match=f"^{name} must be .* not {value}"):
        embed_graph(nx.path_graph(3), **{name: value})


def test_verbose_shows_progress_and_changes_nothing(capsys):
    quiet = embed_graph(nx.path_graph(5), **QUICK)
    assert capsys.readouterr() == ("", "")
    shown = embed_graph(nx.path_graph(5), verbose=True, **QUICK)
    assert "10/10" in capsys.readouterr().err
    np.testing.assert_array_equal(shown, quiet)


@pytest.mark.data
def test_cora_topics_are_recovered(data_dir):
    edges = np.loadtxt(data_dir / "graphs" / "cora_edgelist.txt", dtype=int)
    nodes, topics = np.loadtxt(data_dir / "graphs" / "cora_labels.txt", dtype=int).T
    graph = nx.empty_graph(nodes.tolist())
    graph.add_edges_from(edges.tolist())
    vectors = embed_graph(graph, p=0.5, q=2, random_state=0)
    shuffled = np.random.default_rng(0).permutation(len(topics))
    assert accuracy(vectors[shuffled], topics[shuffled]) > 0.81
