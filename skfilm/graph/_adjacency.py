"""A user's graph as the one kind of matrix that the walks take."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse


def as_adjacency(graph: Any, weight: str | None) -> sparse.csr_array:
    """Return a new CSR matrix of positive floats, sorted and without repeats."""
    if sparse.issparse(graph) or isinstance(graph, np.ndarray):
        adjacency = _from_matrix(graph)
    else:
        adjacency = _from_networkx(graph, weight)
    adjacency.sum_duplicates()
    adjacency.eliminate_zeros()
    return adjacency


def _from_matrix(matrix: Any) -> sparse.csr_array:
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(
            f"The adjacency matrix has shape {matrix.shape}, but must be square: "
            "one row and one column a node."
        )
    links = sparse.coo_array(matrix, dtype=np.float64)
    _check_weights(links, range(matrix.shape[0]))
    return links.tocsr(copy=True)


def _from_networkx(graph: Any, weight: str | None) -> sparse.csr_array:
    import networkx as nx

    if not isinstance(graph, nx.Graph):
        raise TypeError(
            "Expected a networkx graph or a sparse adjacency matrix, not a "
            f"{type(graph).__name__}. For a film table, use GraphNode2Vec."
        )
    # networkx's own conversion adds up parallel links, which can hide a negative one.
    rows = {node: row for row, node in enumerate(graph)}
    edges = np.fromiter(
        (
            (rows[source], rows[target], _as_float(value, source, target))
            for source, target, value in graph.edges(data=weight, default=1)
        ),
        dtype=[("source", np.int32), ("target", np.int32), ("weight", np.float64)],
    )
    ends = edges["source"], edges["target"]
    links = sparse.coo_array((edges["weight"], ends), shape=(len(rows), len(rows)))
    _check_weights(links, list(rows))
    if graph.is_directed():
        return links.tocsr()
    return (links + sparse.triu(links.T, k=1) + sparse.tril(links.T, k=-1)).tocsr()


def _as_float(value: Any, source: Any, target: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError):
        raise _bad_weight(source, target, value) from None


def _check_weights(links: sparse.coo_array, nodes: Sequence[Any]) -> None:
    is_valid = (links.data >= 0) & (links.data < math.inf)
    if not is_valid.all():
        bad = is_valid.argmin()
        source, target = nodes[links.row[bad]], nodes[links.col[bad]]
        raise _bad_weight(source, target, float(links.data[bad]))


def _bad_weight(source: Any, target: Any, value: Any) -> ValueError:
    return ValueError(
        f"The link from {source!r} to {target!r} has weight {value!r}. Weights must be "
        "finite numbers, and not negative. Use 0 for no link."
    )
