"""Time embed_graph beside fastnode2vec, PecanPy and node2vec, on Linux.

Each time is the wall clock for walks and training together, at equal parameters and
threads. Memory is the peak of the whole process. Needs: pip install fastnode2vec
"""

import json
import os
import subprocess
import sys
import tempfile
import tracemalloc
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from _protocol import Timer, argument_parser
from scipy import io, sparse
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import ShuffleSplit
from sklearn.multiclass import OneVsRestClassifier

from skfilm import GraphNode2Vec
from skfilm.datasets import make_films

FULL = {"n_components": 128, "n_walks": 10, "walk_length": 80, "window": 10}
LIGHT = FULL | {"n_walks": 1, "walk_length": 20}
FILM_LINKS = ["genres", "writers", "studios", "directors", "cast", "budget"]
# The node2vec package builds a table, in pure Python, of every two-step path.
MAX_TABLE_ENTRIES = 10**7


def blogcatalog(data: Path) -> tuple[Any, np.ndarray]:
    matrices = io.loadmat(data / "graphs" / "blogcatalog.mat")
    return matrices["network"], matrices["group"].toarray()


def cora(data: Path) -> tuple[Any, np.ndarray]:
    edges = np.loadtxt(data / "graphs" / "cora_edgelist.txt", dtype=int)
    nodes, topics = np.loadtxt(data / "graphs" / "cora_labels.txt", dtype=int).T
    cites = sparse.coo_array((np.ones(len(edges)), edges.T), shape=[len(nodes)] * 2)
    return (cites + cites.T) > 0, pd.get_dummies(topics[nodes.argsort()]).to_numpy()


def films(data: Path) -> tuple[Any, np.ndarray]:
    """Return the film graph, films first, and each film's decade, which isn't in it."""
    table = pd.read_csv(data / "films.csv.gz")
    links = GraphNode2Vec(FILM_LINKS, n_walks=1, walk_length=2).fit(table).links_
    decades = pd.get_dummies(table["year"] // 10).to_numpy()
    return sparse.block_array([[None, links], [links.T, None]]), decades


# Each graph's loader, walk settings, and pairs of p and q.
GRAPHS = {
    "blogcatalog": (blogcatalog, FULL, [(0.25, 0.25)]),
    "cora": (cora, FULL, [(0.25, 0.25), (0.5, 2), (4, 4)]),
    "films": (films, LIGHT, [(0.25, 0.25)]),
}


def micro_f1(vectors: np.ndarray, labels: np.ndarray) -> float:
    """Train on half the nodes, and take each other node's true number of top labels."""
    scores = []
    for train, test in ShuffleSplit(3, train_size=0.5, random_state=0).split(labels):
        model = OneVsRestClassifier(LogisticRegression(max_iter=1000))
        model.fit(vectors[train], labels[train])
        ranks = (-model.decision_function(vectors[test])).argsort().argsort()
        chosen = ranks < labels[test].sum(axis=1, keepdims=True)
        scores.append((chosen * labels[test]).sum() / labels[test].sum())
    return 100 * float(np.mean(scores))


def run(engine: str, python: str, folder: str, settings: dict[str, Any]) -> Any:
    script = Path(__file__).with_name("_node2vec_engines.py")
    command = [python, script, engine, folder, json.dumps(settings)]
    # PecanPy walks on as many threads as numba has.
    environment = os.environ | {"NUMBA_NUM_THREADS": str(settings["n_jobs"])}
    return json.loads(subprocess.check_output(command, env=environment))


def compare(name: str, data: Path, threads: list[int], pythons: dict[str, str]) -> None:
    load, walks, biases = GRAPHS[name]
    graph, labels = load(data)
    graph = sparse.csr_array(graph, dtype=np.float32)
    print(f"{name}: {graph.shape[0]:,} nodes, {graph.nnz // 2:,} links, {walks}")
    n_entries = (np.diff(graph.indptr).astype(np.int64) ** 2).sum()
    if n_entries > MAX_TABLE_ENTRIES and "node2vec" in pythons:
        print(f"node2vec is not run: its table would have {n_entries:,} entries")
        pythons = {key: path for key, path in pythons.items() if key != "node2vec"}

    with tempfile.TemporaryDirectory() as folder:
        sparse.save_npz(Path(folder, "graph.npz"), graph)
        for n_jobs, (p, q) in ((n, bias) for n in threads for bias in biases):
            settings, seconds = walks | {"p": p, "q": q, "n_jobs": n_jobs}, {}
            for engine, python in pythons.items():
                result = run(engine, python, folder, settings)
                seconds[engine] = result["seconds"]
                ratio = seconds[engine] / seconds["skfilm"]
                score = micro_f1(np.load(Path(folder, "vectors.npy")), labels)
                print(
                    f"threads {n_jobs}  p {p:<4} q {q:<4}  {engine:<12}"
                    f"{seconds[engine]:7.2f} s{ratio:6.1f}x"
                    f"{result['megabytes']:6.0f} MB  micro-F1 {score:.1f}",
                    flush=True,
                )


def scaling(data: Path) -> None:
    """Fit GraphNode2Vec, at its defaults, on a tenth of a table and on all of it."""
    real = pd.read_csv(data / "films.csv.gz")
    tables = {
        "real": [real.sample(frac=0.1, random_state=0), real],
        "generated": [make_films(10_000), make_films(100_000)],
    }
    GraphNode2Vec().fit(real[:10])  # compiles
    for kind, pair in tables.items():
        for table in pair:
            with Timer() as fit:
                step = GraphNode2Vec(random_state=0).fit(table)
            with Timer() as batch:
                step.transform(table)
            with Timer() as one:
                step.transform(table[-1:])
            tracemalloc.start()
            GraphNode2Vec(random_state=0).fit(table)
            peak = tracemalloc.get_traced_memory()[1] / 2**20
            tracemalloc.stop()
            print(
                f"{len(table):>7,} {kind:<9} films {len(step.names_):>7,} names  "
                f"fit {fit.cpu:5.2f} s {peak:4.0f} MB  transform {batch.cpu:.2f} s  "
                f"one film {1000 * one.cpu:.1f} ms",
                flush=True,
            )


def main() -> None:
    parser = argument_parser(__doc__)
    parts, peers = [*GRAPHS, "scaling"], ["fastnode2vec", "node2vec"]
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--threads", nargs="+", type=int, default=[1, 2])
    parser.add_argument("--peers", nargs="*", choices=peers, default=peers)
    parser.add_argument("--pecanpy", help="a Python with PecanPy, to run that too")
    arguments = parser.parse_args()

    pythons = dict.fromkeys(["skfilm", *arguments.peers], sys.executable)
    if arguments.pecanpy:
        pythons["pecanpy"] = arguments.pecanpy
    for part in arguments.parts:
        if part == "scaling":
            scaling(arguments.data)
        else:
            compare(part, arguments.data, arguments.threads, pythons)


if __name__ == "__main__":
    main()
