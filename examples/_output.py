"""Writing the examples' results."""

from argparse import Namespace
from pathlib import Path
from typing import Any

import pandas as pd

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def output_path(options: Namespace, name: str = "") -> Path:
    """Return where to write a result: under ``--out``, and never over an input.

    Every other option that is a Path is an input. With no name, ``--out`` is the file.
    """
    inputs = [v for k, v in vars(options).items() if k != "out" and isinstance(v, Path)]
    path = wanted = options.out / name
    while _is_among(path, inputs):
        path = path.with_stem(f"{path.stem}-result")
    if path != wanted:
        print(f"{wanted} is an input, so that result goes to {path}.")
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """Write a table that a spreadsheet opens as it is, without running any cell."""
    path.parent.mkdir(parents=True, exist_ok=True)
    cells = table.astype(object).map(_as_text).rename(columns=_as_text)
    cells.infer_objects().to_csv(path, index=False, encoding="utf-8-sig")


def _is_among(path: Path, inputs: list[Path]) -> bool:
    """Tell whether a file is one of the inputs, by any name, or lies in one."""
    places = [path, *path.resolve().parents] if path.exists() else []
    return any(i.exists() and i.samefile(place) for i in inputs for place in places)


def _as_text(cell: Any) -> Any:
    if isinstance(cell, list):
        cell = "|".join(map(str, cell))
    is_formula = isinstance(cell, str) and cell.startswith(_FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell
