"""Released films, as a slate would have shown them."""

from typing import Any

import numpy as np
import pandas as pd

from skfilm.table._known_names import KnownNames
from skfilm.table._slate import SLATE
from skfilm.table._validation import as_frame


def as_slate(films: Any) -> pd.DataFrame:
    """Cut released films to what is known of a film when it is greenlit.

    Each keeps its first two actors, its first studio and its first writer, and loses
    its runtime, certificate, countries and languages. A model's error on these rows is
    what to expect on a slate; on whole rows it is flattering.

    Parameters
    ----------
    films : DataFrame
        A film table. It is not changed.

    Returns
    -------
    DataFrame
        The same rows and columns. Lists stay lists, and text stays text.

    Examples
    --------
    >>> import pandas as pd
    >>> from skfilm.model_selection import as_slate
    >>> as_slate(pd.DataFrame({"cast": ["A|B|C"], "runtime": [95], "budget": [4e6]}))
      cast  runtime     budget
    0  A|B      NaN  4000000.0
    """
    slate = as_frame(films).copy()
    for column in slate.columns.intersection(list(SLATE)):
        cells, n_names = slate[column], SLATE[column]
        slate[column] = (
            _first_names(cells, n_names)
            if n_names
            else cells.mask(np.ones(len(cells), dtype=bool))
        ).array
    return slate


def _first_names(cells: pd.Series, n_names: int) -> pd.Series:
    credits = KnownNames(cells, {}, False).respell(cells)[0]  # It splits commas too.
    first = [
        ("|".join(names[:n_names]) if isinstance(cell, str) else names[:n_names])
        if names
        else cell
        for cell, names in zip(cells.tolist(), credits.lists(), strict=True)
    ]
    return pd.Series(
        first,
        dtype=None if isinstance(cells.dtype, pd.CategoricalDtype) else cells.dtype,
    )
