"""Time every public estimator, system and reader at two sizes of generated input.

The sizes are a tenth of the usual one, and ten times it. Each run has a process of its
own, so that its peak memory can be read. Seconds are CPU seconds, and networks train
for two epochs. The peak is what the run adds to a process that has already made its
input and warmed up on a few rows. It reads /proc, so it needs Linux.
"""

import argparse
import multiprocessing
import re
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from _protocol import Timer
from PIL import Image
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import normalize
from sklearn.utils import _safe_indexing

import skfilm as sk
from skfilm import datasets, inspection, plotting
from skfilm.model_selection import PersonSplit, as_slate
from skfilm.table._schema import LIST_COLUMNS

WARM_UP_ROWS, SMALLEST = 64, 16
Data = Callable[[int, Path], tuple[Any, Any]]


class Job(NamedTuple):
    """An estimator or function to time, its input, and its usual number of rows."""

    make: Callable[[], Any]
    data: Data
    usual: int = 5000


def films(columns: Any = slice(None), target: Any = "revenue") -> Data:
    def data(n_rows: int, folder: Path) -> tuple[Any, Any]:
        table = datasets.make_films(n_rows, random_state=n_rows)
        return table[columns], target(table) if callable(target) else table[target]

    return data


def matrix(target: Callable[[np.ndarray], np.ndarray]) -> Data:
    def data(n_rows: int, folder: Path) -> tuple[Any, Any]:
        X = np.random.default_rng(0).random((n_rows, 200), dtype=np.float32)
        return X, target(X)

    return data


def pictures(n_rows: int, folder: Path) -> tuple[list[Path], np.ndarray]:
    rng, labels = np.random.default_rng(n_rows), np.arange(n_rows) % 4
    paths = [folder / str(label) / f"{n}.jpg" for n, label in enumerate(labels)]
    for path in paths:
        path.parent.mkdir(exist_ok=True)
        colours = rng.integers(256, size=(6, 8, 3), dtype=np.uint8)
        Image.fromarray(colours).resize((400, 300)).save(path)
    return paths, labels


def picture_folder(n_rows: int, folder: Path) -> tuple[Path, None]:
    pictures(n_rows, folder)
    return folder, None


def film_file(n_rows: int, folder: Path) -> tuple[Path, None]:
    table = datasets.make_films(n_rows)
    table = table.assign(
        **{column: table[column].str.join("|") for column in LIST_COLUMNS}
    )
    table.to_csv(folder / "films.csv", index=False)
    return folder / "films.csv", None


def export_file(n_rows: int, folder: Path) -> tuple[Path, None]:
    table = datasets.make_films(n_rows)
    export = {"Date": "2024-01-01", "Name": table["title"], "Year": table["year"]}
    export |= {
        "Letterboxd URI": table["imdb_id"],
        "Rating": np.ceil(table["rating"]) / 2,
    }
    pd.DataFrame(export).to_csv(folder / "ratings.csv", index=False)
    return folder / "ratings.csv", None


def adjacency(n_rows: int, folder: Path) -> tuple[Any, None]:
    links = sparse.random_array((n_rows, n_rows), density=5 / n_rows, rng=0)
    return links + links.T, None


def genres(table: pd.DataFrame) -> np.ndarray:
    return sk.MultiLabelBinarizer().fit_transform(table["genres"])


def is_hit(table: pd.DataFrame) -> pd.Series:
    return table["revenue"] > 2e7


def personal() -> Any:
    crowd = datasets.make_films(2000, random_state=1)
    return sk.make_personal_regressor(
        sk.make_rating_regressor().fit(crowd, crowd["rating"])
    )


def thresholds() -> Any:
    return sk.MultiLabelThresholdClassifier(OneVsRestClassifier(LogisticRegression()))


def vectors(n_rows: int, folder: Path) -> tuple[Any, Any]:
    rng = np.random.default_rng(n_rows)
    return normalize(rng.normal(size=(n_rows, 768))), np.arange(n_rows) % 8


def likes(n_rows: int, folder: Path) -> tuple[Any, None]:
    return sparse.random_array((n_rows, 2000), density=0.02, rng=0).tocsr(), None


def ratings(n_rows: int, folder: Path) -> tuple[Any, None]:
    catalogue = datasets.make_films(2000)
    return datasets.make_ratings(
        catalogue, n_people=max(4, n_rows // 50), n_ratings=50
    ), None


def slate(n_rows: int, folder: Path) -> tuple[Any, None]:
    table = datasets.make_films(2 * n_rows, random_state=n_rows).dropna(subset="budget")
    return as_slate(table[-n_rows:]), None


def question(ask: Callable[[Any, Any], Any]) -> Callable[[], Any]:
    """Put a question to a box-office model of 2,000 films."""

    def make() -> Any:
        past = datasets.make_films(2000)
        return partial(ask, sk.make_box_office_regressor().fit(past, past["revenue"]))

    return make


def budgets(model: Any, table: pd.DataFrame) -> Any:
    changes = {"budget": np.geomspace(1e6, 1e8, len(table))}
    return inspection.what_if(model, table[:1], changes)


def report(model: Any, table: pd.DataFrame) -> None:
    with tempfile.TemporaryDirectory() as folder:
        inspection.write_report(model, table, Path(folder, "report.html"))


def fitted_model(n_rows: int, folder: Path) -> tuple[Any, None]:
    past = datasets.make_films(n_rows)
    return (
        sk.make_box_office_regressor().fit(past, past["revenue"]),
        folder / "m",
    ), None


def save_and_load(model_and_path: tuple[Any, Path]) -> None:
    sk.save(*model_and_path)
    sk.load(model_and_path[1])


def top_ten() -> Any:
    crowd, _ = ratings(10_000, Path())
    model, mine = (
        sk.make_recommender().fit(crowd),
        crowd[crowd["user"] == crowd["user"][0]],
    )
    return partial(inspection.recommend, model, seen=mine)


# The meta-estimators and FilmFeatures are timed inside their systems.
JOBS = {
    "FilmColumns": Job(lambda: sk.FilmColumns(), films()),
    "MultiLabelBinarizer": Job(
        lambda: sk.MultiLabelBinarizer(sparse_output=True), films("cast")
    ),
    "OwnColumns": Job(sk.OwnColumns, films(["runtime", "certificate", "cast"])),
    "FilmNumbers": Job(sk.FilmNumbers, films(["year", "budget", "cast"])),
    "NameWeights": Job(lambda: sk.NameWeights({"cast": 1.0}), films()),
    "HashedNames": Job(sk.HashedNames, films("cast")),
    "PastEffects": Job(lambda: sk.PastEffects({"cast": 1.0}), films(target="rating")),
    "QuantileIndicators": Job(sk.QuantileIndicators, films("runtime")),
    "NormalScores": Job(sk.NormalScores, films(["revenue"])),
    "ViewerColumns": Job(sk.ViewerColumns, films()),
    "RatingColumns": Job(sk.RatingColumns, ratings, 20_000),
    "SelectByClass": Job(sk.SelectByClass, matrix(lambda X: X[:, 0] > 0.5)),
    "TermWeights": Job(sk.TermWeights, films("synopsis")),
    "TextTopics": Job(sk.TextTopics, films("synopsis")),
    "GenreScores": Job(sk.GenreScores, matrix(lambda X: X[:, :5] > 0.8)),
    "GenreBlender": Job(sk.GenreBlender, matrix(lambda X: X[:, :5] > 0.8)),
    "TreeKernelRegressor": Job(sk.TreeKernelRegressor, matrix(lambda X: X[:, 0]), 2000),
    "KernelRidgeClassifier": Job(sk.KernelRidgeClassifier, vectors, 500),
    "FewShotClassifier": Job(sk.FewShotClassifier, vectors, 500),
    "LowRankEASE": Job(sk.LowRankEASE, likes, 1000),
    "NeighbourVotes": Job(sk.NeighbourVotes, likes, 1000),
    "SVD": Job(lambda: sk.SVD(32), matrix(lambda X: X[:, 0])),
    "ReleaseCalendar": Job(lambda: sk.ReleaseCalendar(), films("release_date")),
    "TrackRecord": Job(lambda: sk.TrackRecord(target_transform="log"), films()),
    "RevenueDiscretizer": Job(lambda: sk.RevenueDiscretizer(), films("revenue")),
    "TextCleaner": Job(lambda: sk.TextCleaner(), films("synopsis")),
    "Word2VecMean": Job(lambda: sk.Word2VecMean(), films("synopsis")),
    "SentenceEncoder": Job(lambda: sk.SentenceEncoder(), films("synopsis"), 300),
    "GraphNode2Vec": Job(lambda: sk.GraphNode2Vec(), films()),
    "embed_graph": Job(lambda: sk.embed_graph, adjacency, 2000),
    "KerasDenseClassifier": Job(
        lambda: sk.KerasDenseClassifier(epochs=2), matrix(lambda X: X[:, 0] > 0.5)
    ),
    "KerasDenseRegressor": Job(
        lambda: sk.KerasDenseRegressor(epochs=2), matrix(lambda X: X[:, 0])
    ),
    "KerasRNNClassifier": Job(
        lambda: sk.KerasRNNClassifier(epochs=2), films("synopsis", is_hit), 2000
    ),
    "KerasRNNRegressor": Job(
        lambda: sk.KerasRNNRegressor(epochs=2), films("synopsis", "rating"), 2000
    ),
    "Autoencoder": Job(lambda: sk.Autoencoder(16, epochs=2), matrix(lambda X: X[:, 0])),
    "MultiLabelThresholdClassifier": Job(thresholds, matrix(lambda X: X[:, :5] > 0.8)),
    "ImageEmbedder": Job(lambda: sk.ImageEmbedder(), pictures, 10),
    "ImageFineTuner": Job(lambda: sk.ImageFineTuner("simple", epochs=2), pictures, 100),
    "make_box_office_regressor": Job(
        lambda: sk.make_box_office_regressor(), films(), 10_000
    ),
    "make_box_office_classifier": Job(
        lambda: sk.make_box_office_classifier(), films(target=is_hit)
    ),
    "make_genre_classifier": Job(
        lambda: sk.make_genre_classifier(), films(target=genres)
    ),
    "make_rating_regressor": Job(
        lambda: sk.make_rating_regressor(), films(target="rating")
    ),
    "make_personal_regressor": Job(personal, films(target="rating"), 500),
    "make_emotion_classifier": Job(lambda: sk.make_emotion_classifier(), pictures, 10),
    "make_recommender": Job(sk.make_recommender, ratings, 5000),
    "load_genre_classifier": Job(
        lambda: sk.load_genre_classifier().predict, films("synopsis"), 200
    ),
    "load_emotion_classifier": Job(
        lambda: sk.load_emotion_classifier().predict, pictures, 10
    ),
    "explain": Job(question(inspection.explain), slate, 20),
    "what_if": Job(question(budgets), slate, 200),
    "simulate": Job(question(inspection.simulate), slate, 200),
    "slate_outcomes": Job(question(inspection.slate_outcomes), slate, 200),
    "unknown_names": Job(question(inspection.unknown_names), slate, 200),
    "plot_slate_profit": Job(question(plotting.plot_slate_profit), slate, 200),
    "write_report": Job(question(report), slate, 20),
    "recommend": Job(top_ten, films()),
    "check_films": Job(lambda: inspection.check_films, films()),
    "as_slate": Job(lambda: as_slate, films()),
    "PersonSplit": Job(lambda: lambda X: list(PersonSplit().split(X)), ratings, 20_000),
    "save and load": Job(lambda: save_and_load, fitted_model, 500),
    "read_films": Job(lambda: datasets.read_films, film_file, 20_000),
    "read_ratings": Job(lambda: datasets.read_ratings, export_file, 2000),
    "read_images": Job(lambda: datasets.read_images, picture_folder, 300),
}


def memory_mb(field: str) -> float:
    status = Path("/proc/self/status").read_text()
    return int(re.findall(rf"{field}:\s*(\d+)", status)[0]) / 1024


def exercise(subject: Any, X: Any, y: Any, unseen: Any) -> dict[str, float]:
    """Fit, then answer for unseen rows, so that no cache can help."""
    with Timer() as fit:
        subject.fit(X, y) if hasattr(subject, "fit") else subject(X)
    if not hasattr(subject, "fit"):
        return {"fit s": fit.cpu}
    answer = getattr(subject, "predict", None) or subject.transform
    singles = []
    for row in range(7):
        one = _safe_indexing(unseen, [row])
        with Timer() as single:
            answer(one)
        singles.append(single.cpu)
    with Timer() as batch:
        answer(unseen)
    return {
        "fit s": fit.cpu,
        "batch s": batch.cpu,
        "one row ms": 1000 * np.median(singles),
    }


def measure(name: str, n_rows: int) -> dict[str, float]:
    warnings.simplefilter("ignore", sk.NameWarning)  # Generated names are new.
    job = JOBS[name]
    subject = job.make()
    with tempfile.TemporaryDirectory() as scratch:

        def data(size: int, folder: str) -> tuple[Any, Any]:
            Path(scratch, folder).mkdir()
            return job.data(size, Path(scratch, folder))

        # Each size has its own seed, so no cache holds the rows that are timed.
        X, y = data(min(WARM_UP_ROWS, job.usual - 1), "warm")
        exercise(subject, X, y, X)
        X, y = data(n_rows, "fit")
        unseen, _ = (
            data(n_rows + 1, "unseen") if hasattr(subject, "fit") else (None, None)
        )
        Path("/proc/self/clear_refs").write_text("5")  # Resets the peak.
        before = memory_mb("VmRSS")
        figures = exercise(subject, X, y, unseen)
    peak = memory_mb("VmHWM")
    return {**figures, "added MB": peak - before, "process MB": peak}


def import_seconds() -> float:
    script = (
        "import sklearn, time; start = time.process_time(); "
        "import skfilm; print(time.process_time() - start)"
    )
    return float(subprocess.check_output([sys.executable, "-c", script]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="what to time; by default, all")
    names = parser.parse_args().names or list(JOBS)
    print(f"import skfilm adds {import_seconds():.3f} s to scikit-learn's import")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["pandas", "sklearn.linear_model"])
    for name in names:
        usual = JOBS[name].usual
        for n_rows in (max(usual // 10, min(usual, SMALLEST)), 10 * usual):
            with ProcessPoolExecutor(1, mp_context=context) as process:
                figures = process.submit(measure, name, n_rows).result()
            cells = ", ".join(
                f"{label} {value:.4g}" for label, value in figures.items()
            )
            print(f"{name:30} {n_rows:>7,} rows: {cells}", flush=True)


if __name__ == "__main__":
    main()
