"""Why a film has its forecast."""

from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils import check_scalar, gen_batches

from skfilm.inspection._forecasts import (
    Array,
    already_warned,
    as_slate_table,
    check_regressor,
    columns_read,
    is_revenue,
    predict,
    with_columns,
)
from skfilm.inspection._shapley import coalitions, shapley_values
from skfilm.inspection._wording import is_filled

_ROWS_A_BATCH = 10_000


def explain(
    model: Any, films: Any, *, multiply: bool | None = None, n_forecasts: int = 256
) -> pd.DataFrame:
    """Split each film's forecast among its columns.

    The parts are Shapley values: a column's average effect on the forecast as it goes
    from blank, which means undecided, to what the film has. They are associations in
    the training films, not causes.

    Parameters
    ----------
    model : estimator
        A fitted regressor that takes a film table with blank cells, or a search over
        one.
    films : DataFrame
        The films to explain.
    multiply : bool, default=None
        Whether the parts are factors, as for revenue, or terms, as for a rating. By
        default, a model of your own gets factors if its forecasts are all positive,
        and run past 100.
    n_forecasts : int, default=256
        About how many forecasts to spend on a film. The parts are exact if that is
        every choice of its filled cells: 256 covers eight.

    Returns
    -------
    DataFrame
        One row a film, under its own index: ``baseline``, the forecast with nothing
        decided, and then a part for each column that the model reads. Their product,
        or their sum, is the forecast, and ``attrs["multiply"]`` says which. A blank
        cell's part is 1, or 0.

    Examples
    --------
    >>> from skfilm import make_box_office_regressor
    >>> from skfilm.datasets import make_films
    >>> from skfilm.inspection import explain
    >>> films = make_films(100)[["year", "budget", "genres", "revenue"]]
    >>> model = make_box_office_regressor().fit(films[:98], films["revenue"][:98])
    >>> parts = explain(model, films[98:])
    >>> parts.columns.tolist()
    ['baseline', 'year', 'genres', 'budget']
    >>> (parts.prod(axis=1) / model.predict(films[98:])).round(6).tolist()
    [1.0, 1.0]
    """
    check_regressor(model)
    check_scalar(n_forecasts, "n_forecasts", Integral, min_val=1)
    films = as_slate_table(films)
    columns = columns_read(model, films)
    forecasts = predict(model, films)
    films = with_columns(films, columns)
    is_stated = films[columns].map(is_filled).to_numpy(dtype=bool)
    designs = [coalitions(int(n), n_forecasts) for n in is_stated.sum(axis=1)]

    worths = []
    for rows in gen_batches(len(films), max(1, _ROWS_A_BATCH // n_forecasts)):
        worths += _forecast_coalitions(
            model, films.iloc[rows], columns, is_stated[rows], designs[rows]
        )
    if multiply is None:
        multiply = is_revenue(model, np.concatenate(worths))
    if multiply and (lowest := min(map(np.min, worths))) <= 0:
        raise ValueError(
            f"With some cells blank the model forecasts {lowest:g}, which no factors "
            "can give. Pass multiply=False."
        )

    parts = np.zeros((len(films), 1 + len(columns)))
    for row, (design, worth) in enumerate(zip(designs, worths, strict=True)):
        worth[1] = forecasts[row]  # A float32 model rounds differently in a batch.
        worth = np.log(worth) if multiply else worth
        parts[row, 0] = worth[0] if design.size else worth[1]
        parts[row, 1:][is_stated[row]] = shapley_values(design, worth)
    table = pd.DataFrame(
        np.exp(parts) if multiply else parts, films.index, ["baseline", *columns]
    )
    table.attrs["multiply"] = multiply
    return table


def _forecast_coalitions(
    model: Any,
    films: pd.DataFrame,
    columns: list[str],
    is_stated: NDArray[np.bool_],
    designs: list[NDArray[np.bool_]],
) -> list[Array]:
    """Forecast each film with only each coalition's cells filled."""
    lengths = [len(design) for design in designs]
    rows = np.repeat(np.arange(len(films)), lengths)
    is_left_out = np.zeros((len(rows), len(columns)), dtype=bool)
    is_left_out[is_stated[rows]] = np.concatenate([~d.ravel() for d in designs])
    copies = films.iloc[rows].reset_index(drop=True)
    for column, is_blank in zip(columns, is_left_out.T, strict=True):
        # scikit-learn's vectorizers take an empty text, but not a missing one.
        blank = "" if column == "synopsis" and is_blank.any() else np.nan
        copies[column] = copies[column].mask(is_blank, blank)
    try:
        with already_warned():
            forecasts = predict(model, copies, undecided=is_left_out.any(axis=1))
    except (ValueError, TypeError) as error:
        raise ValueError(
            f"explain leaves cells of {columns} blank, and the model refused that: "
            f"{str(error).splitlines()[0]} Let it take blanks, with FilmColumns or "
            "scikit-learn's SimpleImputer."
        ) from error
    return np.split(forecasts, np.cumsum(lengths)[:-1])
