"""Input checks shared by the steps."""

import importlib
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils import Tags

READER_HINT = "Load the table with skfilm.datasets.read_films, which parses such text."


def is_polars(X: Any) -> bool:
    """Tell whether X is a polars frame or series, without importing polars."""
    return type(X).__module__.startswith("polars.")


def as_column_names(columns: Any) -> list[str]:
    """Return a parameter that names no column, one or several as a list."""
    return (
        [columns]
        if isinstance(columns, str)
        else [*(() if columns is None else columns)]
    )


def as_frame(X: Any) -> pd.DataFrame:
    """Return X as a frame. A Series or a flat sequence of cells is one column."""
    if is_polars(X):
        X = X.to_pandas()
    if isinstance(X, pd.DataFrame):
        if X.columns.has_duplicates:
            repeated = X.columns[X.columns.duplicated()].unique().tolist()
            raise ValueError(f"The columns {repeated} appear twice. Keep one of each.")
        return X
    if isinstance(X, pd.Series):
        return X.to_frame()
    if isinstance(X, str | bytes):
        raise ValueError(
            "Expected one entry a film, but got one string. Wrap it in a list."
        )
    if isinstance(X, np.ndarray) and X.ndim == 2:
        return pd.DataFrame(X)
    return pd.Series(list(X), dtype=object).to_frame()


def as_column(X: Any) -> pd.Series:
    """Return the one column of X, whether it was selected as "col" or ["col"]."""
    frame = as_frame(X)
    if frame.shape[1] != 1:
        raise ValueError(
            f"Expected one column, but got {list(frame.columns)[:8]}. "
            "Select one, for instance with a ColumnTransformer."
        )
    return frame.iloc[:, 0]


def as_numbers(column: pd.Series) -> NDArray[np.float64]:
    """Return a column of plain numbers as floats, with NaN for blanks."""
    numbers = column
    if not pd.api.types.is_numeric_dtype(column):
        numbers = pd.to_numeric(column.astype(object), errors="coerce")
        refuse_unread(column, numbers.isna().to_numpy(), "a plain number")
    values = numbers.to_numpy(dtype=float, na_value=np.nan)
    if np.isinf(values).any():
        raise ValueError(
            f"Column {column.name!r} holds infinity. Leave such cells blank."
        )
    return values


def as_amounts(cells: pd.Series) -> NDArray[np.float64]:
    """Return a column of budgets, runtimes or the like, with NaN for the unknown."""
    amounts = as_numbers(cells)
    if (amounts < 0).any():
        raise ValueError(
            f"Column {cells.name!r} holds {np.nanmin(amounts):g}, but can't be "
            "negative. Leave unknown cells blank."
        )
    # Film databases write 0 for "unknown"; only a count of votes can really be 0.
    return amounts if cells.name == "votes" else np.where(amounts == 0, np.nan, amounts)


def refuse_unread(column: pd.Series, unread: NDArray[np.bool_], expected: str) -> None:
    """Raise for the first cell that could not be read, unless it is blank."""
    for cell in column[unread].dropna():
        if str(cell).strip():
            raise ValueError(
                f"Column {column.name!r} holds {cell!r}, which is not {expected}. "
                + READER_HINT
            )


def check_has_films(films: pd.DataFrame) -> None:
    """Refuse a table with no rows."""
    if len(films) == 0:
        raise ValueError("The table has no films. Check the filter that made it.")


class TableInputMixin:
    """Tag a step as taking a table of names, text or paths, not a numeric matrix."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()  # type: ignore[misc]
        tags.input_tags.two_d_array = False
        tags.input_tags.string = True
        tags.input_tags.allow_nan = True
        return tags


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"This needs {module}, from skfilm's {extra!r} extra. "
            f'In the skfilm folder, run: pip install ".[{extra}]"'
        ) from error
