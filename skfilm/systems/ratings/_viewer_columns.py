"""The gate of the personal regressor."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skfilm._dates import parse_dates
from skfilm._sequels import stated_sequels
from skfilm._validation import as_frame, as_numbers
from skfilm.tabular._columns import FilmColumns

_ALWAYS_GIVEN = ("rating", "votes", "sequel", "rated_on")


class ViewerColumns(FilmColumns):
    """A `FilmColumns` that also gives the public's opinion, and the time of rating.

    ``rated_on`` may be absent without a warning, as unseen films have none. ``sequel``
    is left as stated, since the crowd knows more first films than one person does.
    """

    def __init__(
        self,
        stage: str = "preproduction",
        *,
        include: Sequence[str] = ("rating", "votes"),
        exclude: Sequence[str] = (),
    ) -> None:
        super().__init__(stage, include=include, exclude=exclude)

    def transform(self, X: Any) -> pd.DataFrame:
        """Return the clean table."""
        films = super().transform(X)
        given = as_frame(X).filter(set(_ALWAYS_GIVEN) - set(self.exclude))
        given = given.reindex(columns=_ALWAYS_GIVEN)
        ratings = as_numbers(given["rating"])
        films = films.assign(
            rating=np.where(ratings == 0, np.nan, ratings),
            votes=as_numbers(given["votes"]),
            sequel=stated_sequels(given),
            rated_on=_moments(given["rated_on"]),
        )
        return films[self.get_feature_names_out()]

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Return the names of the output columns."""
        names = dict.fromkeys([*super().get_feature_names_out(), *_ALWAYS_GIVEN])
        return np.array(list(names), dtype=object)


def _moments(column: pd.Series) -> NDArray[np.float64]:
    """Return seconds since 1970. The time of day orders the ratings of one sitting."""
    if pd.api.types.is_numeric_dtype(column):
        return as_numbers(column)
    parse_dates(column)  # For its error, which names the cell.
    moments = pd.to_datetime(
        column.astype(object), format="ISO8601", utc=True, errors="coerce"
    )
    return (moments - pd.Timestamp(0, tz="UTC")).dt.total_seconds().to_numpy()
