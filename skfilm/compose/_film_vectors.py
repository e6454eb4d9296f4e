"""Films as the recommender reads them, and one person's profile among them."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

# Of either precision: the crowd's arrays are float32, to halve their memory.
Floats = NDArray[Any]


class FilmVectors(NamedTuple):
    """Some films: their clean cells, and the numbers that signals are made from."""

    cells: pd.DataFrame
    content: sparse.csr_array
    """The output of ``features``."""
    crowd_rows: NDArray[np.intp]
    """Each film's position among the crowd's, or -1."""
    years: Floats
    log_votes: Floats
    opinions: Floats
    """The public's rating, less the usual one and shrunk by its votes; or NaN."""
    series: NDArray[np.uint64]
    """The hash of what each title would share with its sequels'."""
    is_sequel: NDArray[np.bool_]

    def take(self, rows: Any) -> "FilmVectors":
        """Return some of the films."""
        return FilmVectors(self.cells.iloc[rows], *(part[rows] for part in self[1:]))

    def look_up(self, values: Floats) -> Floats:
        """Return each film's value, given one for each of the crowd's, or else 0."""
        return np.where(self.crowd_rows >= 0, values[self.crowd_rows], 0)


def gather(*parts: tuple[FilmVectors, NDArray[np.bool_]]) -> FilmVectors:
    """Merge groups of films, each with a mask of the places that it fills."""
    groups = [group for group, places in parts if places.any()] or [parts[0][0]]
    if len(groups) == 1:
        return groups[0]
    cells, content, *numbers = zip(*groups, strict=True)
    merged = FilmVectors(
        pd.concat(cells), sparse.vstack(content, "csr"), *map(np.concatenate, numbers)
    )
    return merged.take(
        np.argsort(np.concatenate([np.flatnonzero(p) for _, p in parts]))
    )


class ContentIndex:
    """Multiply many films' content by a profile, branch by branch, in one product.

    Hashed content is millions of columns wide, so only those in use are kept.
    ``branches`` gives each branch's first column.
    """

    def __init__(self, content: sparse.csr_array, branches: dict[str, int]) -> None:
        self.branches, starts = list(branches), list(branches.values())
        content = content.sorted_indices()
        self._columns, kept = np.unique(content.indices, return_inverse=True)
        self._shape = content.shape[0], len(starts)
        films = np.repeat(np.arange(content.shape[0]), np.diff(content.indptr))
        parts = np.searchsorted(starts, content.indices, side="right") - 1
        sizes = np.bincount(films * len(starts) + parts, minlength=np.prod(self._shape))
        self.is_blank = sizes.reshape(self._shape) == 0
        self._parts = sparse.csr_array(
            (
                content.data,
                kept.astype(np.int32),
                np.r_[0, np.cumsum(sizes)].astype(np.int32),
            ),
            (len(sizes), len(self._columns)),
        )

    def products(self, columns: NDArray[np.intp], values: Floats) -> Floats:
        """Return films by branches, for a profile with these columns and values."""
        places = np.searchsorted(self._columns, columns)
        is_shared = np.r_[self._columns, -1][places] == columns
        profile = np.zeros(len(self._columns), dtype=np.float32)
        profile[places[is_shared]] = values[is_shared]
        return (self._parts @ profile).reshape(self._shape)


def without_empty_columns(
    content: sparse.csr_array,
) -> tuple[sparse.csr_array, NDArray[np.intp]]:
    """Return a matrix's filled columns, and their positions."""
    columns, kept = np.unique(content.indices, return_inverse=True)
    shape = content.shape[0], len(columns)
    return sparse.csr_array((content.data, kept, content.indptr), shape), columns
