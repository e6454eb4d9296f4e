"""List columns as indicator columns."""

from itertools import chain
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from skfilm._fitting import all_or_nothing
from skfilm.table._names import numbered, read_credits
from skfilm.table._validation import TableInputMixin, as_frame


class MultiLabelBinarizer(TableInputMixin, TransformerMixin, BaseEstimator):
    """Turn one or more list columns into one indicator column a label.

    Unlike scikit-learn's, it works in a ``Pipeline`` or ``ColumnTransformer``, and
    never reads a string as its letters. A cell may be a list, ``"A|B"``, a list
    literal, JSON records with a ``name``, or missing. Unseen labels are ignored.

    Parameters
    ----------
    min_frequency : int or float, default=1
        The least number of films with a label or, as a float, their least share.
    max_labels : int, default=None
        Keep at most this many labels of each column, the commonest.
    separator : str, default="|"
        What joins the labels of a text cell.
    sparse_output : bool, default=False
        Whether to return a CSR matrix. Use it for people and studios.

    Attributes
    ----------
    labels_ : dict
        The sorted labels of each input column.
    classes_ : ndarray of str
        The label of each output column.

    Examples
    --------
    >>> import pandas as pd
    >>> from skfilm import MultiLabelBinarizer
    >>> films = pd.DataFrame({"genres": ["Drama|War", ["Comedy"], None]})
    >>> MultiLabelBinarizer().set_output(transform="pandas").fit_transform(films)
       genres_Comedy  genres_Drama  genres_War
    0              0             1           1
    1              1             0           0
    2              0             0           0
    """

    def __init__(
        self,
        min_frequency: float = 1,
        *,
        max_labels: int | None = None,
        separator: str = "|",
        sparse_output: bool = False,
    ) -> None:
        self.min_frequency = min_frequency
        self.max_labels = max_labels
        self.separator = separator
        self.sparse_output = sparse_output

    @all_or_nothing
    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn each column's labels."""
        if self.max_labels is not None and self.max_labels < 1:
            raise ValueError(f"max_labels must be at least 1, not {self.max_labels}.")
        films = as_frame(X)
        self.labels_ = {name: self._common_labels(films[name]) for name in films}
        self.classes_ = np.array([*chain(*self.labels_.values())], dtype=object)
        self._positions = {
            name: numbered(labels) for name, labels in self.labels_.items()
        }
        return self

    def transform(self, X: Any) -> Any:
        """Return 1 where a film has a label, and 0 elsewhere."""
        check_is_fitted(self)
        films = as_frame(X)
        if films.shape[1] == len(self.labels_) == 1:
            films = films.set_axis(list(self.labels_), axis="columns")
        if absent := [name for name in self.labels_ if name not in films]:
            raise ValueError(f"X lacks the columns {absent}, which it had in fit.")

        blocks = [
            read_credits(films[name], self.separator).matrix(positions, np.int32(1))
            for name, positions in self._positions.items()
        ]
        indicators = sparse.csr_matrix(
            sparse.hstack(blocks) if blocks else (len(films), 0)
        )
        return indicators if self.sparse_output else indicators.toarray()

    def inverse_transform(self, X: Any) -> list[list[str]]:
        """Return the labels of each row of an indicator matrix."""
        check_is_fitted(self)
        indicators = sparse.csr_matrix(X) != 0
        if indicators.shape[1] != len(self.classes_):
            raise ValueError(
                f"Expected {len(self.classes_)} columns, one a label, "
                f"but got {indicators.shape[1]}."
            )
        return [self.classes_[row].tolist() for row in indicators.tolil().rows]

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Return names like ``genres_Drama``, or the bare label for unnamed input."""
        check_is_fitted(self)
        columns = list(self.labels_) if input_features is None else list(input_features)
        if columns == [0]:
            return self.classes_.copy()
        names = [
            f"{column}_{label}"
            for column, labels in zip(columns, self.labels_.values(), strict=True)
            for label in labels
        ]
        return np.array(names, dtype=object)

    def _common_labels(self, cells: pd.Series) -> list[str]:
        credits = read_credits(cells, self.separator)
        counts = dict(zip(credits.names, credits.counts.tolist(), strict=True))
        is_share = isinstance(self.min_frequency, float) and self.min_frequency < 1
        least = self.min_frequency * len(cells) if is_share else self.min_frequency
        common = [label for label, count in counts.items() if count >= least]
        common.sort(key=lambda label: (-counts[label], label))
        return sorted(common[: self.max_labels])
