"""Which films are most alike, by what is known of them before release."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils import gen_batches

from skfilm._fitting import plain_output
from skfilm.table._names import read_credits
from skfilm.table._time import release_span, release_year
from skfilm.table._validation import as_amounts
from skfilm.table._words import CONTENT_WORDS
from skfilm.text._terms import TermWeights

# How much sharing all of a column counts. Few films share many words or actors, so
# those weigh more than they seem to.
_WEIGHTS = {
    "genres": 2.0,
    "synopsis": 3.0,
    "collection": 2.0,
    "directors": 1.0,
    "cast": 1.5,
    "writers": 0.7,
    "studios": 0.8,
    "countries": 0.3,
    "languages": 0.4,
    "certificate": 0.3,
}
_BUDGET_WEIGHT, _ERA_WEIGHT = 1.5, 0.5
_ERA_YEARS = 10
_CELLS_A_BATCH = 4_000_000


@plain_output
def nearest_films(
    films: pd.DataFrame, candidates: pd.DataFrame, k: int, *, earlier_only: bool = False
) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """Return the positions of each film's k nearest candidates, and their similarity.

    Both tables come from one fitted ``FilmColumns``. Similarity runs from 0 to 1; with
    ``earlier_only`` it is -inf for a candidate that may not have opened first.
    """
    positions, similarities = [], []
    for batch in _similarities(films, candidates, earlier_only):
        nearest = np.argsort(-batch, axis=1, kind="stable")[:, :k]
        positions.append(nearest)
        similarities.append(np.take_along_axis(batch, nearest, axis=1))
    return np.vstack(positions), np.vstack(similarities)


def _similarities(
    films: pd.DataFrame, candidates: pd.DataFrame, earlier_only: bool
) -> Iterator[NDArray[np.float64]]:
    blocks = [
        _vectors(films, candidates, name) for name in _WEIGHTS if name in candidates
    ]
    blocks.append(
        (sparse.csr_array((len(films), 1)), sparse.csr_array((len(candidates), 1)))
    )
    ours, theirs = (
        sparse.hstack(side, format="csr") for side in zip(*blocks, strict=True)
    )
    scales = [
        (weight, _position(films, name), _position(candidates, name))
        for name, weight in (("budget", _BUDGET_WEIGHT), ("year", _ERA_WEIGHT))
        if name in candidates
    ]
    if "year" in candidates:
        # A film that is undated, or years ahead, is nearest to the latest ones.
        _, own_eras, other_eras = scales[-1]
        np.fmin(own_eras, np.nanmax(other_eras, initial=0), out=own_eras)
    # A film is perfectly like itself, however few of its cells are filled.
    most = ours.power(2).sum(axis=1)
    most += sum(weight * ~np.isnan(own) for weight, own, _ in scales)
    opens, opened = release_span(films)[0], release_span(candidates)[1]

    for rows in gen_batches(len(films), max(1, _CELLS_A_BATCH // len(candidates))):
        batch = (ours[rows] @ theirs.T).toarray()
        for weight, own, other in scales:
            batch += weight * np.nan_to_num(np.exp(-np.abs(own[rows, None] - other)))
        batch /= np.maximum(most[rows, None], 1e-9)
        if earlier_only:
            batch[opened >= opens[rows, None]] = -np.inf
        yield np.minimum(batch, 1)  # The weights are rounded to float32.


def _vectors(
    films: pd.DataFrame, candidates: pd.DataFrame, column: str
) -> tuple[Any, Any]:
    """Return both tables' TF-IDF vectors of a column, so that rare names count most."""
    ours, theirs = (_terms(table[column]) for table in (films, candidates))
    rarity, weight = TermWeights(1, pieces=False), np.sqrt(_WEIGHTS[column])
    fitted = weight * rarity.fit_transform(theirs)
    return weight * rarity.transform(ours), fitted


def _terms(cells: pd.Series) -> pd.Series:
    """Return each cell as a list of its names, or of a synopsis's words."""
    is_text = cells.name == "synopsis"
    names = read_credits(CONTENT_WORDS.split_column(cells) if is_text else cells)
    return pd.Series(names.lists(), dtype=object)


def _position(films: pd.DataFrame, column: str) -> NDArray[np.float64]:
    if column == "budget":
        return np.log(as_amounts(films["budget"]))
    return release_year(films) / _ERA_YEARS
