"""Writing the examples' results."""

from pathlib import Path
from typing import Any

import pandas as pd

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """Write a table that a spreadsheet opens as it is, without running any cell."""
    path.parent.mkdir(parents=True, exist_ok=True)
    cells = table.astype(object).map(_as_text).rename(columns=_as_text)
    cells.infer_objects().to_csv(path, index=False, encoding="utf-8-sig")


def _as_text(cell: Any) -> Any:
    if isinstance(cell, list):
        cell = "|".join(map(str, cell))
    is_formula = isinstance(cell, str) and cell.startswith(_FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell
