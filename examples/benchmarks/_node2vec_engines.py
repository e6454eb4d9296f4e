"""Run one node2vec engine on one graph, in a process of its own.

PecanPy needs an environment with an old numpy, and a process has one peak of memory. So
graph.py starts this file once a run, and each engine imports only what it needs.
"""

import json
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

# An engine loads the graph, off the clock, and returns the work to be timed. That gives
# an array, or gensim's KeyedVectors.
Work = Callable[[], Any]


def skfilm(graph: sparse.csr_array, settings: dict[str, Any]) -> Work:
    from skfilm import embed_graph

    return lambda: embed_graph(graph, random_state=0, **settings)


def fastnode2vec(graph: sparse.csr_array, settings: dict[str, Any]) -> Work:
    from fastnode2vec import Graph, Node2Vec

    edges = zip(*(map(int, ends) for ends in sparse.triu(graph).nonzero()), strict=True)
    loaded = Graph(edges, directed=False, weighted=False, verbose=False)

    def work() -> Any:
        model = Node2Vec(
            loaded,
            dim=settings["n_components"],
            workers=settings["n_jobs"],
            **{name: settings[name] for name in ("walk_length", "window", "p", "q")},
        )
        model.train(epochs=settings["n_walks"], verbose=False)
        return model.wv

    return work


def pecanpy(graph: sparse.csr_array, settings: dict[str, Any]) -> Work:
    from pecanpy.pecanpy import SparseOTF

    loaded = SparseOTF(p=settings["p"], q=settings["q"], workers=settings["n_jobs"])
    loaded.indptr = graph.indptr.astype(np.uint32)
    loaded.indices = graph.indices.astype(np.uint32)
    loaded.data = graph.data.astype(np.float32)
    loaded.set_node_ids([str(node) for node in range(graph.shape[0])])
    return lambda: loaded.embed(
        dim=settings["n_components"],
        num_walks=settings["n_walks"],
        walk_length=settings["walk_length"] - 1,  # it counts steps, not nodes
        window_size=settings["window"],
    )


def node2vec(graph: sparse.csr_array, settings: dict[str, Any]) -> Work:
    import networkx as nx
    from node2vec import Node2Vec

    loaded = nx.from_scipy_sparse_array(graph)

    def work() -> Any:
        walks = Node2Vec(
            loaded,
            dimensions=settings["n_components"],
            num_walks=settings["n_walks"],
            workers=settings["n_jobs"],
            quiet=True,
            **{name: settings[name] for name in ("walk_length", "p", "q")},
        )
        model = walks.fit(window=settings["window"], min_count=0, epochs=1)
        return model.wv

    return work


def _in_node_order(vectors: Any, graph: sparse.csr_array) -> np.ndarray:
    if isinstance(vectors, np.ndarray):
        return vectors
    ordered = np.zeros((graph.shape[0], vectors.vector_size), dtype=np.float32)
    ordered[[int(node) for node in vectors.index_to_key]] = vectors.vectors
    return ordered


def main(name: str, folder: str, settings_json: str) -> None:
    engines = skfilm, fastnode2vec, pecanpy, node2vec
    engine = {engine.__name__: engine for engine in engines}[name]
    settings = json.loads(settings_json)
    triangle = sparse.csr_array(1 - np.eye(3))
    engine(triangle, settings)()  # imports and compiles
    graph = sparse.csr_array(sparse.load_npz(Path(folder, "graph.npz")))
    work = engine(graph, settings)

    start = time.perf_counter()
    result = work()
    seconds = time.perf_counter() - start
    # getrusage would report the parent's peak if that is higher.
    peak = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
    np.save(Path(folder, "vectors.npy"), _in_node_order(result, graph))
    print(json.dumps({"seconds": seconds, "megabytes": int(peak) / 1024}))


if __name__ == "__main__":
    main(*sys.argv[1:])
