"""The published system's steps between the film table and its networks."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.compose import ColumnTransformer
from sklearn.feature_selection import SelectPercentile, f_regression
from sklearn.utils.validation import check_is_fitted

from skfilm.compose._revenue_classifier import check_classes
from skfilm.compose._film_regressor import FEWEST_FILMS


class FeaturesAndSynopsis(ColumnTransformer, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """A ``ColumnTransformer`` that returns a frame, which ends with the synopsis.

    ``set_output`` can't do that here, as it refuses branches that are sparse inside.
    """

    def fit_transform(
        self, X: pd.DataFrame, y: Any = None, **params: Any
    ) -> pd.DataFrame:
        """Fit the branches, and return their output beside the synopsis."""
        if "synopsis" not in X:
            raise ValueError(
                "The recurrent networks read a 'synopsis' column, but the table has "
                "none, or only blanks. Add it, or use network='base'."
            )
        return _beside_synopsis(super().fit_transform(X, y, **params), X)

    def transform(self, X: pd.DataFrame, **params: Any) -> pd.DataFrame:
        """Return the branches' output beside the synopsis."""
        return _beside_synopsis(super().transform(X, **params), X)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Return the branches' names, then ``synopsis``."""
        return np.append(super().get_feature_names_out(input_features), "synopsis")


class SelectByClass(TransformerMixin, BaseEstimator):
    """Keep the variables that best follow the revenue class, and any synopsis.

    Parameters
    ----------
    percentile : float, default=75
        The percentage of the variables to keep.

    Attributes
    ----------
    kept_ : ndarray of int
        The positions of the variables that are kept.
    """

    def __init__(self, percentile: float = 75) -> None:
        self.percentile = percentile

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Rank the variables by their correlation with the order of the classes."""
        ranks = np.unique(check_classes(y), return_inverse=True)[1]
        if len(ranks) < FEWEST_FILMS:
            raise ValueError(
                f"Got {len(ranks)} films, too few. Give at least {FEWEST_FILMS}."
            )
        variables = _variables(X)
        self._n_variables, self._passes_synopsis = variables.shape[1], _has_synopsis(X)
        self.kept_ = np.flatnonzero(np.ptp(variables, axis=0))
        if len(self.kept_) > 1:
            selector = SelectPercentile(f_regression, percentile=self.percentile)
            self.kept_ = self.kept_[
                selector.fit(variables[:, self.kept_], ranks).get_support()
            ]
        return self

    def transform(self, X: Any) -> Any:
        """Return the chosen variables."""
        check_is_fitted(self)
        kept = _variables(X)[:, self.kept_]
        return _beside_synopsis(kept, X) if self._passes_synopsis else kept

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Return the names of the chosen variables, and ``synopsis`` if it passes."""
        check_is_fitted(self)
        if input_features is None:
            input_features = [f"x{i}" for i in range(self._n_variables)]
        names = np.array(input_features, dtype=object)[self.kept_]
        return np.append(names, "synopsis") if self._passes_synopsis else names


def _has_synopsis(X: Any) -> bool:
    return isinstance(X, pd.DataFrame) and "synopsis" in X


def _variables(X: Any) -> np.ndarray:
    return np.asarray(
        X.drop(columns="synopsis") if _has_synopsis(X) else X, dtype=float
    )


def _beside_synopsis(variables: np.ndarray, films: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(variables, index=films.index).assign(
        synopsis=films["synopsis"].array
    )
