"""What a model tells `recommend` of some films, for one person."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Rows = NDArray[np.intp]


class Similarity(NamedTuple):
    """How alike each two films are, from 0 to about 1."""

    content: NDArray[np.floating]
    audience: NDArray[np.floating]


class Ranking(NamedTuple):
    """A score for each film, and what is needed to choose and explain a list."""

    films: pd.DataFrame
    """The films, cleaned."""
    scores: NDArray[np.floating]
    predicted_ratings: NDArray[np.floating]
    fame: NDArray[np.floating]
    """The log of how many people know each film, or NaN."""
    is_seen: NDArray[np.bool_]
    is_known: NDArray[np.bool_]
    """Whether the model had more of each film than its title and year."""
    own_films: pd.DataFrame
    """The person's films, cleaned."""
    own_ratings: NDArray[np.floating]
    similarity: Callable[[Rows], Similarity]
    """From some films' positions to how alike each two of them are."""
    resemblance: Callable[[Rows, Rows], Similarity]
    """From positions in `films` and in `own_films` to how alike each pair is."""
    unmatched: tuple[str, ...] = ()
    """The person's films that are neither the crowd's nor among `films`."""


def check_some_known(is_known: NDArray[np.bool_]) -> None:
    """Refuse films that could only be ranked by their years."""
    if len(is_known) and not is_known.any():
        raise ValueError(
            f"The model knows nothing of these {len(is_known)} films but their titles "
            "and years, which is too little to rank them. Join them to a catalogue: "
            "read_films(path, catalogue=...)."
        )
