"""The gate of the personal regressor."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skfilm.table._columns import FilmColumns
from skfilm.table._sequels import stated_sequels
from skfilm.table._time import parse_dates
from skfilm.table._validation import as_frame, as_numbers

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
        super().__init__(stage, include=include, exclude=exclude, match_names=False)

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn which columns the person's films have."""
        super().fit(X)
        # Other films may have a rating, though none of the person's did.
        self._outputs = list(dict.fromkeys([*self._outputs, *_ALWAYS_GIVEN]))
        return self

    def transform(self, X: Any) -> pd.DataFrame:
        """Return the clean table."""
        films = super().transform(X)
        films["sequel"] = stated_sequels(as_frame(X))
        films["rated_on"] = _moments(films["rated_on"])
        return films.assign(**{c: np.nan for c in _ALWAYS_GIVEN if c in self.exclude})


def _moments(column: pd.Series) -> NDArray[np.float64]:
    """Return seconds since 1970. The time of day orders the ratings of one sitting."""
    if pd.api.types.is_numeric_dtype(column):
        return as_numbers(column)
    parse_dates(column)  # For its error, which names the cell.
    moments = pd.to_datetime(
        column.astype(object), format="ISO8601", utc=True, errors="coerce"
    )
    return (moments - pd.Timestamp(0, tz="UTC")).dt.total_seconds().to_numpy()
