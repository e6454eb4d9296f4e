"""Run one node2vec engine on one graph, in a process of its own.

A process has one peak of memory, and the peers may have an environment of their own. So
graph.py starts this file once a run, and each engine imports only what it needs.
"""

import json
import re
import sys
import tempfile
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

import numpy as np
from _protocol import Timer
from scipy import sparse

# An engine loads the graph, off the clock, and returns the work to be timed. That gives
# an array, a list of them, or gensim's KeyedVectors.
Work = Callable[[], Any]


def skfilm(graph: sparse.csr_array, settings: dict[str, Any]) -> Work:
    from skfilm import embed_graph

    return lambda: embed_graph(graph, **settings)


def fastnode2vec(graph: sparse.csr_array, settings: dict[str, Any]) -> Work:
    from fastnode2vec import Graph, Node2Vec

    edges = zip(*(map(int, ends) for ends in sparse.triu(graph).nonzero()), strict=True)
    loaded = Graph(edges, directed=False, weighted=False, verbose=False)

    def work() -> Any:
        # No seed: it would repeat the same random numbers in every batch of walks.
        model = Node2Vec(
            loaded,
            dim=settings["n_components"],
            workers=settings["n_jobs"],
            **{name: settings[name] for name in ("walk_length", "window", "p", "q")},
        )
        model.train(epochs=settings["n_walks"], verbose=False)
        return model.wv

    return work


def ensmallen(graph: sparse.csr_array, settings: dict[str, Any]) -> Work:
    library = _compiled_ensmallen()
    with tempfile.NamedTemporaryFile(suffix=".tsv") as file:
        edges = np.transpose(sparse.triu(graph).nonzero())
        np.savetxt(file.name, edges, fmt="%d", delimiter="\t")
        loaded = library.Graph.from_csv(
            directed=False,
            edge_path=file.name,
            edge_list_header=False,
            edge_list_separator="\t",
            sources_column_number=0,
            destinations_column_number=1,
            edge_list_numeric_node_ids=True,
            number_of_nodes=graph.shape[0],
        )
    model = library.models.SkipGram(
        embedding_size=settings["n_components"],
        window_size=settings["window"],
        number_of_negative_samples=5,
        walk_length=settings["walk_length"],
        iterations=settings["n_walks"],
        return_weight=1 / settings["p"],
        explore_weight=1 / settings["q"],
        epochs=1,
        random_state=settings["random_state"],
        verbose=False,
    )
    return lambda: model.fit_transform(loaded)


@cache
def _compiled_ensmallen() -> Any:
    """Load the library without its package, which imports a catalogue of data sets."""
    path = next(Path(find_spec("ensmallen").origin).parent.glob("ensmallen_haswell*"))
    return module_from_spec(spec_from_file_location("ensmallen_haswell", path))


def _in_node_order(vectors: Any, graph: sparse.csr_array) -> np.ndarray:
    if isinstance(vectors, np.ndarray):
        return vectors
    if isinstance(vectors, list):  # Own and context vectors.
        return np.hstack(vectors)
    ordered = np.zeros((graph.shape[0], vectors.vector_size), dtype=np.float32)
    ordered[[int(node) for node in vectors.index_to_key]] = vectors.vectors
    return ordered


def main(name: str, folder: str, settings_json: str) -> None:
    engines = skfilm, ensmallen, fastnode2vec
    engine = {engine.__name__: engine for engine in engines}[name]
    settings = json.loads(settings_json)
    triangle = sparse.csr_array(1 - np.eye(3))
    engine(triangle, settings)()  # imports and compiles
    graph = sparse.csr_array(sparse.load_npz(Path(folder, "graph.npz")))
    work = engine(graph, settings)

    with Timer() as timer:
        result = work()
    # getrusage would report the parent's peak if that is higher.
    peak = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
    np.save(Path(folder, "vectors.npy"), _in_node_order(result, graph))
    print(json.dumps({"seconds": timer.cpu, "megabytes": int(peak) / 1024}))


if __name__ == "__main__":
    main(*sys.argv[1:])
