"""Time embed_graph beside ensmallen and fastnode2vec, and on two threads, on Linux.

Each time is for walks and training together, at equal parameters. Memory is the peak of
the whole process. The peers need: pip install fastnode2vec; pip install --no-deps
ensmallen==0.8.79
"""

import json
import os
import subprocess
import sys
import tempfile
import tracemalloc
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from _protocol import Timer, argument_parser
from scipy import io, sparse
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import ShuffleSplit
from sklearn.multiclass import OneVsRestClassifier

from skfilm import GraphNode2Vec, embed_graph
from skfilm.datasets import make_films

FULL = {"n_components": 128, "n_walks": 10, "walk_length": 80, "window": 10}
LIGHT = FULL | {"n_walks": 1, "walk_length": 20}
FILM_LINKS = ["genres", "writers", "studios", "directors", "cast", "budget"]
BIASES = {"p": 0.25, "q": 0.25}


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


# Each graph's loader, walk settings and number of seeds.
GRAPHS = {
    "blogcatalog": (blogcatalog, FULL, 1),
    "cora": (cora, FULL, 5),
    "films": (films, LIGHT, 1),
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
    environment = os.environ | {"RAYON_NUM_THREADS": str(settings["n_jobs"])}
    return json.loads(subprocess.check_output(command, env=environment))


def compare_peers(name: str, data: Path, pythons: dict[str, str]) -> None:
    load, walks, n_seeds = GRAPHS[name]
    graph, labels = load(data)
    graph = sparse.csr_array(graph, dtype=np.float32)
    print(f"{name}: {graph.shape[0]:,} nodes, {graph.nnz // 2:,} links, {walks}")
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        sparse.save_npz(Path(folder, "graph.npz"), graph)
        for seed, (engine, python) in product(range(n_seeds), pythons.items()):
            settings = walks | BIASES | {"n_jobs": 1, "random_state": seed}
            result = run(engine, python, folder, settings)
            score = micro_f1(np.load(Path(folder, "vectors.npy")), labels)
            rows.append({"engine": engine, **result, "micro-F1": score})
    runs = pd.DataFrame(rows).groupby("engine", sort=False)
    table = runs.mean().assign(spread=runs["micro-F1"].std())
    table["ratio"] = table["seconds"] / table.loc["skfilm", "seconds"]
    print(table.round(2), flush=True)


def compare_threads(name: str, data: Path) -> None:
    """Print the best wall-clock time of three, on one thread and on two."""
    load, walks, _ = GRAPHS[name]
    graph, labels = load(data)
    embed_graph(sparse.eye_array(2))  # compiles
    timers: dict[int, list[Timer]] = {1: [], 2: []}
    for seed, n_jobs in product(range(3), timers):
        with Timer() as timer:
            vectors = embed_graph(
                graph, n_jobs=n_jobs, random_state=seed, **walks, **BIASES
            )
        timers[n_jobs].append(timer)
    one, two = (min(timer.wall for timer in own) for own in timers.values())
    print(
        f"{name}: one thread {one:.2f} s, two {two:.2f} s, {one / two:.2f}x; "
        f"micro-F1 on two {micro_f1(vectors, labels):.1f}",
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
    parts, peers = ["peers", "threads", "scaling"], ["ensmallen", "fastnode2vec"]
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--graphs", nargs="+", choices=GRAPHS, default=list(GRAPHS))
    parser.add_argument("--peers", nargs="*", choices=peers, default=peers)
    parser.add_argument("--python", default=sys.executable, help="one with the peers")
    arguments = parser.parse_args()

    pythons = dict.fromkeys(arguments.peers, arguments.python)
    for name in arguments.graphs:
        if "peers" in arguments.parts:
            compare_peers(name, arguments.data, {"skfilm": sys.executable} | pythons)
        if "threads" in arguments.parts:
            compare_threads(name, arguments.data)
    if "scaling" in arguments.parts:
        scaling(arguments.data)


if __name__ == "__main__":
    main()
