"""Time every public estimator, system and reader at three sizes of generated input.

The sizes are a tenth of the usual one, the usual one, and ten times it. Each run has a
process of its own, so that its peak memory can be read. Seconds are CPU seconds, and
networks train for two epochs. The peak is what the run adds to a process that has
already made its input and warmed up on a few rows. It reads /proc, so it needs Linux.
"""

import argparse
import multiprocessing
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from _protocol import Timer
from PIL import Image
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.utils import _safe_indexing

import skfilm as sk
from skfilm import datasets
from skfilm.table._schema import LIST_COLUMNS

WARM_UP_ROWS = 64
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


JOBS = {
    "FilmColumns": Job(lambda: sk.FilmColumns(), films()),
    "MultiLabelBinarizer": Job(
        lambda: sk.MultiLabelBinarizer(sparse_output=True), films("cast")
    ),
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
    "ImageEmbedder": Job(lambda: sk.ImageEmbedder(), pictures, 50),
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
    "make_emotion_classifier": Job(lambda: sk.make_emotion_classifier(), pictures, 30),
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
    context = multiprocessing.get_context("spawn")
    for name in names:
        usual = JOBS[name].usual
        for n_rows in (max(usual // 10, 16), usual, 10 * usual):
            with ProcessPoolExecutor(1, mp_context=context) as process:
                figures = process.submit(measure, name, n_rows).result()
            cells = ", ".join(
                f"{label} {value:.4g}" for label, value in figures.items()
            )
            print(f"{name:30} {n_rows:>7,} rows: {cells}", flush=True)


if __name__ == "__main__":
    main()
