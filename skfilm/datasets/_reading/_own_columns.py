"""The columns that aren't film columns, typed where that loses nothing."""

import re
from collections.abc import Iterable

import pandas as pd

from skfilm.datasets._reading._columns import sample
from skfilm.datasets._reading._text import MISSING, as_texts

# With no leading zero, which a code such as "007" would lose.
_NUMBER = r"(-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?([eE][-+]?[0-9]{1,2})?)?"
_GROUPED = {
    ".": r"(-?([0-9]+|[1-9][0-9]{0,2}([, ][0-9]{3})+)(\.[0-9]+)?)?",
    ",": r"(-?([0-9]+|[1-9][0-9]{0,2}([. ][0-9]{3})+)(,[0-9]+)?)?",
}
_DECIMAL_COMMA = re.compile(r"\d,\d\d?$|\d\.\d{3}\.\d{3}")


def decimal_mark(columns: Iterable[pd.Series]) -> str:
    """Return the decimal mark that a table's budgets, ratings and the like show."""
    texts = (text for cells in columns for text in sample(cells))
    return "," if any(map(_DECIMAL_COMMA.search, texts)) else "."


def infer_type(cells: pd.Series, decimal: str = ".") -> pd.Series:
    """Return a column as numbers or truth values if it all is, else as it stands."""
    if cells.dtype == object:
        values = [None if isinstance(c, str) and not c else c for c in cells.tolist()]
        kinds = {type(cell) for cell in values} - {type(None)}
        if kinds and not (str in kinds and kinds <= {str, int, float}):
            return pd.Series(values, cells.index, dtype=object).infer_objects()
    elif cells.dtype != "str":
        return cells
    texts = as_texts(cells)
    first = sample(texts)
    # A column of nothing but "NA" may be of North America.
    if all(text[-1].isdigit() for text in first) and (first or (texts == "").all()):
        numbers = texts.mask(texts.isin(MISSING), "")
        is_plain = decimal == "." and numbers.str.fullmatch(_NUMBER).all()
        if not is_plain and numbers.str.fullmatch(_GROUPED[decimal]).all():
            numbers = numbers.str.replace(f"[^0-9{decimal}-]", "", regex=True)
            numbers = numbers.str.replace(",", ".")
        if is_plain or numbers.str.fullmatch(_NUMBER).all():
            return pd.to_numeric(numbers.astype(object))
    if first[:1] in (["True"], ["False"]) and texts.isin(["True", "False"]).all():
        return texts == "True"
    return texts.mask(texts == "")
