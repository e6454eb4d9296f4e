"""What the benchmarks share: their data, folds and clock."""

import argparse
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Self

import pandas as pd

TEST_PERIODS = ((2009, 2011), (2012, 2014), (2015, 2017))


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="the data folder")
    return parser


def box_office_films(data: Path) -> pd.DataFrame:
    """Return the films from 1990 on with a budget, a revenue and a release date."""
    films = pd.read_csv(data / "films.csv.gz", parse_dates=["release_date"])
    films = films.dropna(subset=["budget", "revenue", "release_date"])
    return films[films["year"] >= 1990].reset_index(drop=True)


def box_office_folds(
    films: pd.DataFrame,
) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
    """Yield each test period's earlier films, and its own."""
    year = films["release_date"].dt.year
    for first, last in TEST_PERIODS:
        yield films[year < first], films[year.between(first, last)]


class Timer:
    """Add up the CPU and wall-clock seconds of the blocks that it wraps."""

    def __init__(self) -> None:
        self.cpu = self.wall = 0.0

    def __enter__(self) -> Self:
        self._start = time.process_time(), time.perf_counter()
        return self

    def __exit__(self, *exception: object) -> None:
        self.cpu += time.process_time() - self._start[0]
        self.wall += time.perf_counter() - self._start[1]


def best_times(*works: Callable[[], object], repeats: int = 5) -> list[float]:
    """Return each work's least CPU time, over runs taken in turn."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(repeats):
        for work, own in zip(works, times, strict=True):
            with Timer() as timer:
                work()
            own.append(timer.cpu)
    return [min(own) for own in times]
