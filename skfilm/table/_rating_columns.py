"""The columns that a table of ratings has beside its films'."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from skfilm._fitting import all_or_nothing
from skfilm.table._schema import IDENTITY_COLUMNS
from skfilm.table._time import parse_dates
from skfilm.table._validation import TableInputMixin, as_frame, as_numbers

RATING_COLUMNS = ("user", "user_rating", "rated_on")
_NO_DESCRIPTION = [*IDENTITY_COLUMNS, *RATING_COLUMNS, "year", "release_date", "sequel"]


class RatingColumns(  # type: ignore[call-arg]
    TableInputMixin, TransformerMixin, BaseEstimator, auto_wrap_output_keys=None
):
    """Check a table of many people's ratings, and put its own columns in one form.

    ``user_rating`` becomes a number, and ``rated_on`` the seconds since 1970. The
    films' columns pass as they are: a film recurs in many rows, so `FilmRecommender`
    cleans each once. In `transform`, any of the columns may be absent.

    Attributes
    ----------
    feature_names_in_ : ndarray of str
        The columns seen in `fit`.

    Examples
    --------
    >>> import pandas as pd
    >>> from skfilm import RatingColumns
    >>> ratings = pd.DataFrame({"user": [1, 2], "title": "Heat", "user_rating": "8"})
    >>> RatingColumns().fit_transform(ratings.assign(rated_on="1970-01-02"))
       user title  user_rating  rated_on
    0     1  Heat          8.0   86400.0
    1     2  Heat          8.0   86400.0
    """

    @all_or_nothing
    def fit(self, X: Any, y: Any = None) -> Self:
        """Check that each row names a person, a film and a rating."""
        ratings = as_frame(X)
        check_many_people(ratings)
        self.feature_names_in_ = ratings.columns.to_numpy(dtype=object)
        return self

    def transform(self, X: Any) -> pd.DataFrame:
        """Return the table, with its ratings and their times as numbers."""
        check_is_fitted(self)
        table = as_frame(X)
        readers = {"user_rating": as_numbers, "rated_on": rating_times}
        return table.assign(
            **{c: read(table[c]) for c, read in readers.items() if c in table}
        )

    def set_output(self, *, transform: str | None = None) -> Self:
        """Change nothing: the output is a pandas frame, with whatever columns X has."""
        return self

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Return the columns seen in `fit`."""
        check_is_fitted(self)
        return self.feature_names_in_.copy()


def rating_times(column: pd.Series) -> NDArray[np.float64]:
    """Return seconds since 1970. The time of day orders the ratings of one sitting."""
    if pd.api.types.is_numeric_dtype(column):
        return as_numbers(column)
    if not pd.api.types.is_datetime64_any_dtype(column):
        parse_dates(column)  # For its error, which names the cell.
        column = column.astype(object)
    moments = pd.to_datetime(column, format="ISO8601", utc=True, errors="coerce")
    return (moments - pd.Timestamp(0, tz="UTC")).dt.total_seconds().to_numpy()


def check_one_person(ratings: pd.DataFrame) -> None:
    """Refuse several people's ratings."""
    if "user" in ratings and (n_people := ratings["user"].nunique()) > 1:
        raise ValueError(
            f"Column 'user' holds {n_people:,} people, where one person's ratings are "
            "needed. Select one, as in ratings[ratings['user'] == "
            f"{ratings['user'].dropna().tolist()[0]!r}]. To learn from them all, fit "
            "the recommender, make_recommender()."
        )


def check_many_people(ratings: pd.DataFrame) -> None:
    """Refuse a table that is not several people's ratings of named films."""
    if "user" not in ratings or ratings["user"].nunique() < 2:
        raise ValueError(
            "The recommender learns from many people's ratings, told apart by a 'user' "
            "column, such as read_ratings gives for MovieLens. Pass one person's to "
            "recommend(..., seen=), or fit make_personal_regressor on them."
        )
    names = ratings.columns.intersection(IDENTITY_COLUMNS).tolist()
    if "user_rating" not in ratings or not names:
        raise ValueError(
            "The ratings need a 'user_rating', and a 'title' or an 'imdb_id', but have "
            f"{list(ratings.columns)[:12]}. Load them with datasets.read_ratings."
        )
    for columns in (["user"], ["user_rating"], names):
        if n_blank := ratings[columns].isna().all(axis="columns").sum():
            raise ValueError(
                f"{n_blank:,} of {len(ratings):,} ratings have no "
                f"{' or '.join(columns)}. Drop them: "
                f"ratings.dropna(subset={columns}, how='all')."
            )


def is_filled(cells: pd.Series) -> NDArray[np.bool_]:
    """Tell which cells hold a number, some text or a name."""
    has_length = [
        not hasattr(cell, "__len__") or len(cell) > 0 for cell in cells.tolist()
    ]
    return cells.notna().to_numpy() & np.array(has_length, dtype=bool)


def is_described(films: pd.DataFrame) -> NDArray[np.bool_]:
    """Tell of which films more is known than their name and date."""
    described = np.zeros(len(films), dtype=bool)
    for column in films.columns.difference(_NO_DESCRIPTION, sort=False):
        described[~described] = is_filled(films[column][~described])
    return described
