"""The first step of the personal regressor."""

import warnings
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.utils.validation import check_is_fitted

from skfilm._fitted import best_estimator
from skfilm._fitting import all_or_nothing, plain_output
from skfilm.table._columns import FilmColumns
from skfilm.table._name_warning import NameWarning
from skfilm.table._rating_columns import check_one_person, rating_times
from skfilm.table._schema import FILM_COLUMNS, IDENTITY_COLUMNS
from skfilm.table._sequels import stated_sequels
from skfilm.table._time import listed_year
from skfilm.table._validation import (
    TableInputMixin,
    as_amounts,
    as_column_names,
    as_frame,
)

_READERS = {"rating": as_amounts, "votes": as_amounts, "rated_on": rating_times}


class ViewerColumns(TableInputMixin, TransformerMixin, BaseEstimator):
    """Clean one person's films, with the public's opinion and the time of rating.

    The result is that of ``FilmColumns``, and always has ``rating``, ``votes`` and
    ``rated_on``, in seconds since 1970. Several people's ratings are refused.

    Parameters
    ----------
    stage, include, exclude
        As in ``FilmColumns``.
    crowd_columns : FrozenEstimator, default=None
        The fitted ``FilmColumns`` of a model of the public's rating. It cleans the
        columns that it knows, so that its later steps can take the result as it is.

    Attributes
    ----------
    columns_ : list of str
        The columns that held something in `fit`. Any other counts as blank.

    Examples
    --------
    >>> import pandas as pd
    >>> from skfilm import ViewerColumns
    >>> export = pd.DataFrame({"genres": ["Drama, War"], "rating": [7.9]})
    >>> ViewerColumns().fit_transform(export)
             genres  sequel  rating  votes  rated_on
    0  [Drama, War]     NaN     7.9    NaN       NaN
    """

    def __init__(
        self,
        stage: str = "preproduction",
        *,
        include: str | Sequence[str] = ("rating", "votes"),
        exclude: str | Sequence[str] = (),
        crowd_columns: Any = None,
    ) -> None:
        self.stage = stage
        self.include = include
        self.exclude = exclude
        self.crowd_columns = crowd_columns

    @all_or_nothing
    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn which columns the person's films have."""
        films = as_frame(X)
        check_one_person(films)
        columns = FilmColumns(
            self.stage, include=self.include, exclude=self.exclude, match_names=False
        )
        self.columns_ = columns.fit(films).columns_
        self._names = [column for column in IDENTITY_COLUMNS if column in films]
        taken = {*self._crowds_columns(), *_READERS, "sequel"}
        rest = [column for column in self.columns_ if column not in taken]
        others = [c for c in (*FILM_COLUMNS, *self.columns_) if c not in rest]
        self._own_columns = (
            clone(columns).set_params(exclude=others).fit(films) if rest else None
        )
        self._outputs = self._clean(films[:1]).columns.tolist()
        return self

    def transform(self, X: Any) -> pd.DataFrame:
        """Return the clean table. An absent column counts as blank."""
        check_is_fitted(self)
        films = as_frame(X)
        present = {*films.columns, *["year"] * ("release_date" in films)}
        if absent := [column for column in self.columns_ if column not in present]:
            if absent == self.columns_:
                raise ValueError(
                    f"The table has none of {absent}, which the model learnt from. "
                    "Load it with skfilm.datasets.read_films."
                )
            warnings.warn(
                f"The table lacks {', '.join(map(repr, absent))}, which the model "
                "learnt from. Absent columns count as blank.",
                stacklevel=2,
            )
        return self._clean(films)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Return the names of the output columns."""
        check_is_fitted(self)
        return np.array(self._outputs, dtype=object)

    def _crowds_columns(self) -> list[str]:
        crowd = best_estimator(self.crowd_columns)
        return [] if crowd is None else crowd.columns_

    @plain_output
    def _clean(self, films: pd.DataFrame) -> pd.DataFrame:
        # Other films may have a rating, though none of the person's did.
        numbers = [c for c in _READERS if c not in as_column_names(self.exclude)]
        wanted = [*self._names, *self.columns_, *self._crowds_columns(), *_READERS]
        read = {*self._names, *self.columns_, *numbers, "sequel"}
        given = films.filter([column for column in films if column in read])
        if "year" in read:
            given["year"] = listed_year(films)
        given = given.reindex(columns=[*dict.fromkeys([*given.columns, *wanted])])

        parts = [given[self._names].astype("str").fillna("")]
        with warnings.catch_warnings(action="ignore", category=NameWarning):
            if self._own_columns is not None:
                # The crowd knows more first films than one person, so it tells sequels.
                own = self._own_columns.transform(given)
                parts.append(own[self._own_columns.columns_])
            if self.crowd_columns is not None:
                crowds = as_frame(self.crowd_columns.transform(given))
                parts.append(crowds.drop(columns=self._names, errors="ignore"))
        clean = pd.concat(
            [part.set_axis(films.index) for part in parts], axis="columns"
        )
        if "sequel" not in clean:
            clean["sequel"] = stated_sequels(given)
        return clean.assign(**{c: parse(given[c]) for c, parse in _READERS.items()})
