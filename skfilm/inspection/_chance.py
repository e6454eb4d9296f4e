"""A film's chance of passing a mark."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skfilm._fitted import unwrap
from skfilm.table._validation import as_frame, as_numbers


def chance_above(model: Any, films: Any, amount: Any) -> NDArray[np.float64]:
    """Return each film's chance of passing an amount of revenue, or a rating.

    Parameters
    ----------
    model : estimator
        A fitted box-office or personal regressor, any Pipeline that ends in
        ``RevenueRegressor``, or a search over one.
    films : DataFrame
        The films to judge.
    amount : float or array-like of shape (n_films,)
        One amount for all, or one a film in the table's order, such as
        ``2.5 * films["budget"]``. A missing amount gives a missing chance.

    Returns
    -------
    ndarray of shape (n_films,)
        Probabilities.

    Examples
    --------
    >>> from skfilm import make_box_office_regressor
    >>> from skfilm.datasets import make_films
    >>> from skfilm.inspection import chance_above
    >>> films = make_films(100)
    >>> past, slate = films[:98], films[98:]
    >>> model = make_box_office_regressor().fit(past, past["revenue"])
    >>> chance_above(model, slate, model.predict(slate)).round(2)
    array([0.5, 0.5])
    """
    prepare, last = unwrap(
        model,
        needs="predict_chance_above",
        source="make_box_office_regressor or make_personal_regressor",
    )
    films = as_frame(films)
    amounts = as_numbers(pd.Series(amount, name="amount"))
    if np.ndim(amount) > 0 and len(amounts) != len(films):
        raise ValueError(
            f"Got {len(amounts)} amounts for {len(films)} films. "
            "Give one number, or one a film."
        )
    return last.predict_chance_above(
        prepare(films), np.broadcast_to(amounts, len(films))
    )
