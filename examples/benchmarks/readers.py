"""Time the readers against pandas, and see how they grow with their input."""

import ast
import subprocess
import sys
import tempfile
import warnings
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd
from _protocol import argument_parser, best_times

from skfilm.datasets import ReadWarning, read_films, read_ratings

TMDB_LISTS = [
    "genres",
    "production_companies",
    "production_countries",
    "spoken_languages",
]
# The memory that one read adds to a new process. Linux counts it in kB.
PEAK_MEMORY = """
import pathlib, re, sys
from skfilm.datasets import read_films
def peak():
    status = pathlib.Path("/proc/self/status").read_text()
    return int(re.search(r"VmHWM:\\s*(\\d+)", status)[1])
before = peak()
read_films(sys.argv[1])
print((peak() - before) / 1024)
"""


def read_with_literal_eval(path: Path, columns: list[str]) -> pd.DataFrame:
    with zipfile.ZipFile(path) as archive, archive.open(path.stem) as file:
        films = pd.read_csv(file)
    for column in columns:
        films[column] = [
            [record["name"] for record in ast.literal_eval(cell)]
            for cell in films[column]
        ]
    return films


def compare(name: str, ours: Callable, peer: Callable, repeats: int = 5) -> None:
    own, other = best_times(ours, peer, repeats=repeats)
    print(f"{name:58}{own:8.3f}{other:8.3f}{own / other:8.2f}")


def compare_with_pandas(data: Path, scratch: Path) -> None:
    print(f"{'CPU seconds':58}{'skfilm':>8}{'pandas':>8}{'ratio':>8}")
    clean = data / "films.csv.gz"
    compare(
        "films.csv.gz, read_csv",
        partial(read_films, clean),
        partial(pd.read_csv, clean),
    )

    tmdb = data / "raw" / "tmdb_5000_movies.csv.zip"
    for columns in ([*TMDB_LISTS, "keywords"], TMDB_LISTS):
        compare(
            f"tmdb_5000_movies, read_csv and literal_eval on {len(columns)} columns",
            partial(read_films, tmdb),
            partial(read_with_literal_eval, tmdb, columns),
        )

    films = pd.read_csv(clean).tail(3000)
    films.to_excel(book := scratch / "films.xlsx", index=False, engine="openpyxl")
    compare(
        "3,000 films, read_excel with openpyxl",
        partial(read_films, book),
        partial(pd.read_excel, book, engine="openpyxl"),
        2,
    )


def time_ratings(data: Path) -> None:
    export = data / "exports" / "letterboxd-ratings.csv"
    catalogue = read_films(data / "films.csv.gz")
    readers = {
        "62 Letterboxd ratings": partial(read_ratings, export),
        "the same, matched to 28,750 films": partial(read_ratings, export, catalogue),
        "MovieLens, 100,836 ratings": partial(
            read_ratings, data / "movielens" / "ml-latest-small.zip"
        ),
    }
    for name, seconds in zip(
        readers, best_times(*readers.values(), repeats=3), strict=True
    ):
        print(f"{name:58}{seconds:8.3f}")


def measure_growth(data: Path, scratch: Path) -> None:
    films = pd.read_csv(data / "films.csv.gz", dtype=str)
    paths = {}
    for n_copies in (1, 10):
        # Each copy has its own ids and people, as a larger table would.
        copies = [
            films.assign(
                imdb_id=[f"tt{copy * len(films) + row + 1:07}" for row in films.index],
                cast=films["cast"].str.replace(" ", f" {copy}"),
            )
            for copy in range(n_copies)
        ]
        path = paths[n_copies * len(films)] = scratch / f"{n_copies}.csv"
        pd.concat(copies).to_csv(path, index=False)

    times = best_times(
        *(partial(read_films, path) for path in paths.values()), repeats=3
    )
    print(f"\n{'Films':>8}{'CPU s':>8}{'MB':>8}")
    for (n_films, path), seconds in zip(paths.items(), times, strict=True):
        megabytes = subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, path])
        print(f"{n_films:8,}{seconds:8.2f}{float(megabytes):8.0f}")


def main() -> None:
    data = argument_parser(__doc__).parse_args().data
    warnings.simplefilter("ignore", ReadWarning)
    with tempfile.TemporaryDirectory() as scratch:
        compare_with_pandas(data, Path(scratch))
        time_ratings(data)
        measure_growth(data, Path(scratch))


if __name__ == "__main__":
    main()
