"""Copies of finished films as they looked on a slate, with things still undecided.

In a table of released films a short cast list or a blank runtime marks an obscure
film. On a slate it only means "not yet". Training on both teaches the difference.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skfilm.table._schema import LIST_COLUMNS

# How often each column of a copy is blank.
_BLANK_SHARES = {
    "runtime": 0.8,
    "certificate": 0.8,
    "release_date": 0.25,
    "languages": 0.2,
    "countries": 0.2,
    "synopsis": 0.15,
    "writers": 0.15,
    "cast": 0.15,
    "directors": 0.1,
    "studios": 0.1,
    "budget": 0.1,
    "genres": 0.05,
}
# How many names a copy keeps: one of these, at random.
_NAMES_KEPT = {"cast": (1, 2, 2, 3, 5), "studios": (1, 1, 1, 2), "writers": (1, 9, 9)}
# This share of the copies are bare ideas, in which any cell is likelier blank than not.
_BARE_SHARE = 0.12


def undecided_copies(films: pd.DataFrame, rng: np.random.RandomState) -> pd.DataFrame:
    """Return the films of a clean table with lists cut short and cells left blank."""
    copies = films.copy()
    is_bare = rng.rand(len(films)) < _BARE_SHARE
    # The more of a column the table itself leaves blank, the more copies it takes to
    # outweigh those obscure films.
    own_shares = blank_cells(films).sum(axis=0) / max(len(films), 1)
    shares = np.fromiter(_BLANK_SHARES.values(), float) + np.minimum(
        2 * own_shares, 0.3
    )
    for column, share in zip(_BLANK_SHARES, shares.clip(max=0.8), strict=True):
        is_blank = rng.rand(len(films)) < np.where(is_bare, max(share, 0.65), share)
        if column not in films:
            continue
        if column in LIST_COLUMNS:
            kept = rng.choice(_NAMES_KEPT.get(column, [99]), len(films)) * ~is_blank
            cells = (cell[:n] for cell, n in zip(films[column], kept, strict=True))
            copies[column] = np.fromiter(cells, dtype=object, count=len(films))
        else:
            blank = "" if column in ("certificate", "synopsis") else None
            copies[column] = films[column].mask(is_blank, blank)
    return copies


def blank_cells(films: pd.DataFrame) -> NDArray[np.bool_]:
    """Tell, for each column that a slate may leave open, which films leave it blank."""
    is_blank = np.zeros((len(films), len(_BLANK_SHARES)), dtype=bool)
    for position, column in enumerate(_BLANK_SHARES):
        if column in (*LIST_COLUMNS, "certificate", "synopsis") and column in films:
            is_blank[:, position] = [not cell for cell in films[column].tolist()]
        elif column in films:
            is_blank[:, position] = films[column].isna()
    return is_blank
