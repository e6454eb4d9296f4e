"""Which of a table's columns each feature is made from."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer

# These place a branch's other columns in time.
_CONTEXT = ("year", "release_date", "sequel")


def feature_sources(features: Any, films: pd.DataFrame, width: int) -> pd.DataFrame:
    """Return a fitted transformer's features by the table's columns, true for a source.

    A feature that is named after a column, like ``cast_mean``, comes from that one.
    Any other comes from all the columns of its branch.
    """
    branches = [(slice(width), features, list(films.columns))]
    if isinstance(features, ColumnTransformer):
        branches = [
            (features.output_indices_[name], step, _labels(columns, films))
            for name, step, columns in features.transformers_
        ]
    sources = np.zeros((width, films.shape[1]), dtype=bool)
    for outputs, step, columns in branches:
        block = sources[outputs]
        subjects = [column for column in columns if column not in _CONTEXT]
        block[:] = films.columns.isin(subjects or columns)
        if len(block) and len(columns) > 1:
            names = np.char.add(_feature_names(step, len(block)), "_")
            for column in sorted(map(str, columns), key=len):
                is_named = np.char.find(np.char.add("__", names), f"__{column}_") >= 0
                block[is_named] = films.columns == column
    return pd.DataFrame(sources, columns=films.columns)


def _labels(columns: Any, films: pd.DataFrame) -> list[str]:
    """Return the columns that any of a ``ColumnTransformer``'s selectors means."""
    labels = pd.Series(films.columns, films.columns)
    try:
        return np.atleast_1d(labels.loc[columns]).tolist()
    except (KeyError, TypeError):
        return np.atleast_1d(labels.iloc[columns]).tolist()


def _feature_names(step: Any, width: int) -> Any:
    try:
        return np.asarray(step.get_feature_names_out(), dtype=str)
    except AttributeError:  # A Pipeline has the method even if its steps don't.
        return np.full(width, "")
