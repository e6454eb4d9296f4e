"""node2vec for any graph."""

import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from numbers import Integral, Real
from typing import Any

import numpy as np
from joblib import cpu_count
from numpy.typing import NDArray
from tqdm.auto import tqdm

from skfilm.graph._adjacency import as_adjacency


def embed_graph(
    graph: Any,
    *,
    n_components: int = 128,
    p: float = 1.0,
    q: float = 1.0,
    walk_length: int = 80,
    n_walks: int = 10,
    window: int = 10,
    n_negatives: int = 5,
    learning_rate: float = 0.025,
    weight: str | None = "weight",
    n_jobs: int | None = None,
    random_state: Any = None,
    verbose: bool = False,
) -> NDArray[np.float32]:
    """Learn a node2vec vector for each node of a graph.

    Nodes that random walks visit together get similar vectors. Time and memory grow in
    step with the nodes and links, hubs included.

    Parameters
    ----------
    graph : networkx graph or sparse matrix of shape (n_nodes, n_nodes)
        Directed or not. In a matrix, entry ``[i, j]`` is the weight of the link from
        ``i`` to ``j``. A weight of 0 is no link, and parallel links add up.
    n_components : int, default=128
        The length of each vector.
    p : float, default=1.0
        The return parameter. A step straight back has its weight divided by `p`.
    q : float, default=1.0
        The in-out parameter. A step to a node that doesn't neighbour the previous one
        has its weight divided by `q`: above 1 walks stay close, below 1 they roam.
    walk_length : int, default=80
        The nodes in a walk, its start included. A walk ends early at a dead end.
    n_walks : int, default=10
        The walks from each node. Each is trained on once.
    window : int, default=10
        The most steps between two nodes that count as visited together.
    n_negatives : int, default=5
        The random nodes that each such pair is contrasted with.
    learning_rate : float, default=0.025
        The first step size, at most 1. It falls in a straight line to 0.
    weight : str or None, default="weight"
        The edge attribute of a networkx graph that holds the weight. A link without
        it weighs 1, as all do if this is None.
    n_jobs : int, default=None
        The number of threads; None is one, and -1 is one a core. It doesn't change the
        walks, but does change the order of training, and so the vectors.
    random_state : int, Generator or RandomState, default=None
        With the same seed and `n_jobs`, a machine gives the same vectors every time.
    verbose : bool, default=False
        Whether to show a progress bar.

    Returns
    -------
    ndarray of shape (n_nodes, n_components)
        A row for each node, in the graph's order, with a mean of zero. A node with no
        links gets zeros.

    See Also
    --------
    GraphNode2Vec : Vectors for the films of a table, new ones too.

    References
    ----------
    Grover and Leskovec, "node2vec: Scalable Feature Learning for Networks", KDD 2016.

    Examples
    --------
    >>> import networkx as nx
    >>> from skfilm import embed_graph
    >>> embed_graph(nx.karate_club_graph(), n_components=8, random_state=0).shape
    (34, 8)
    """
    # Here, so that numba loads only when something is trained.
    from skfilm.graph._skip_gram import train_skip_gram
    from skfilm.graph._walks import Walker

    _check_counts(1, n_components=n_components, n_walks=n_walks)
    _check_counts(1, window=window, n_negatives=n_negatives)
    _check_counts(2, walk_length=walk_length)
    _check_positive(math.inf, p=p, q=q)
    _check_positive(1, learning_rate=learning_rate)
    n_threads = _count_threads(n_jobs)
    rng = np.random.default_rng(random_state)

    adjacency = as_adjacency(graph, weight)
    if adjacency.nnz == 0:
        return np.zeros((adjacency.shape[0], n_components), dtype=np.float32)
    seed = int(rng.integers(2**63))
    walker = Walker(adjacency, p=p, q=q, walk_length=walk_length, seed=seed)
    del adjacency  # the walker keeps what it needs
    total_walks = n_walks * len(walker.starts)
    with ThreadPoolExecutor(n_threads) as threads:
        # The first walk from each node is kept, as training needs their counts first.
        first = list(walker.batches(1, threads, n_threads))
        batches = chain(first, walker.batches(n_walks - 1, threads, n_threads))
        return train_skip_gram(
            _with_progress(batches, total_walks, verbose),
            walker.count_visits(first),
            total_walks=total_walks,
            n_components=n_components,
            window=min(window, walk_length - 1),
            n_negatives=n_negatives,
            learning_rate=learning_rate,
            threads=threads,
            n_threads=n_threads,
            rng=rng,
        )


def _with_progress(
    batches: Iterator[np.ndarray], total_walks: int, verbose: bool
) -> Iterator[np.ndarray]:
    with tqdm(
        desc="node2vec", total=total_walks, unit="walk", disable=not verbose
    ) as bar:
        for walks in batches:
            yield walks
            bar.update(len(walks))


def _check_counts(least: int, **counts: Any) -> None:
    for name, count in counts.items():
        if not isinstance(count, Integral) or int(count) < least:
            raise ValueError(
                f"{name} must be a whole number of at least {least}, not {count!r}."
            )


def _check_positive(most: float, **numbers: Any) -> None:
    for name, number in numbers.items():
        if not isinstance(number, Real) or not 0 < float(number) <= most:
            limit = "" if most == math.inf else f" and at most {most}"
            raise ValueError(f"{name} must be above 0{limit}, not {number!r}.")


def _count_threads(n_jobs: int | None) -> int:
    # joblib's effective_n_jobs depends on the enclosing backend; the vectors must not.
    if n_jobs is None:
        return 1
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise ValueError(f"n_jobs must be a count of threads or -1, not {n_jobs!r}.")
    return n_jobs if n_jobs > 0 else max(1, cpu_count() + 1 + n_jobs)
