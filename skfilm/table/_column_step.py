"""What the steps that read one column have in common."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from skfilm.table._validation import TableInputMixin


class ColumnStep(TableInputMixin, TransformerMixin, BaseEstimator):
    """A transformer of one column, given as ``"col"`` or as ``["col"]``."""

    def _note_column(self, X: Any) -> None:
        name = X.columns[0] if hasattr(X, "columns") else getattr(X, "name", None)
        self.n_features_in_ = 1
        if isinstance(name, str):
            self.feature_names_in_ = np.array([name], dtype=object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_

    def _column_name(self, input_features: Sequence[str] | None) -> str:
        if input_features is not None:
            return input_features[0]
        return getattr(self, "feature_names_in_", ["text"])[0]
