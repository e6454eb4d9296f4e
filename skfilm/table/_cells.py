"""The one parser of list cells."""

import ast
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

# TMDB's longest cell, a crew, has under 100,000 characters and two levels.
MAX_CELL_LENGTH = 1_000_000
MAX_NESTING = 20

# A bracket alone doesn't make a literal: "[REC] Films" is a name.
_LITERAL_START = re.compile(r"""\[\s*[\[{"'\]]|\{\s*["'}]""")
_QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\"""")
_QUOTED_NAMES = re.compile(rf"\[\s*+(?:(?:{_QUOTED.pattern})\s*+,?\s*+)*+\]")


class CellLimitError(ValueError):
    """A cell is too long or too deeply nested to be a film's."""


def parse_list(cell: Any, separator: str = "|") -> list[str]:
    """Return a cell's names, in order and without repeats.

    The cell may be a list or array, joined text, a list literal, JSON records with a
    ``name``, or missing.
    """
    if type(cell) is list:  # What every step is given, so it comes first.
        try:
            return list(dict.fromkeys(filter(None, map(str.strip, cell))))
        except TypeError:
            pass  # It holds more than names.
    if isinstance(cell, str):
        check_length(cell)
        text = cell.strip()
        is_literal = _LITERAL_START.match(text)
        items = _names_in(_parse_literal(text)) if is_literal else text.split(separator)
    else:
        items = _names_in(cell)
    return list(dict.fromkeys(filter(None, map(str.strip, items))))


def parse_lists(cells: Iterable[Any], separator: str = "|") -> list[list[str]]:
    """Apply `parse_list` to a column."""
    if isinstance(cells, pd.Series):
        cells = cells.tolist()
    return [parse_list(cell, separator) for cell in cells]


def parse_records(cell: Any) -> list[dict[str, Any]]:
    """Return the records in a cell, whether it is a list of them or its text."""
    if isinstance(cell, str) and _LITERAL_START.match(cell.strip()):
        check_length(cell)
        cell = _parse_literal(cell.strip())
    if not isinstance(cell, list | tuple | np.ndarray):
        return []
    return [record for record in cell if isinstance(record, dict)]


def check_length(text: str) -> None:
    """Refuse a cell that is past the limit."""
    if len(text) > MAX_CELL_LENGTH:
        raise CellLimitError(
            f"The cell {text[:40]!r}... has {len(text):,} characters, over the limit "
            f"of {MAX_CELL_LENGTH:,}. Shorten it."
        )


def _parse_literal(text: str) -> Any:
    """Parse JSON or a Python literal. Neither can run code."""
    try:
        return json.loads(text)
    except RecursionError:
        raise _nesting_error() from None
    except ValueError:
        pass
    try:
        # Quicker, and right for numpy's ['A' 'B'], which Python reads as ['AB'].
        if _QUOTED_NAMES.fullmatch(text):
            quoted = _QUOTED.findall(text)
            return [ast.literal_eval(q) if "\\" in q else q[1:-1] for q in quoted]
        return ast.literal_eval(text)
    except (RecursionError, MemoryError):  # How Python's parsers refuse deep input.
        raise _nesting_error() from None
    except (ValueError, SyntaxError, TypeError) as error:
        if "too many nested" in str(error):
            raise _nesting_error() from None
        raise ValueError(
            f"The cell {text[:60]!r} starts like a list but isn't one. "
            "Close its quotes and brackets, or join its names with '|'."
        ) from error


def _names_in(value: Any, depth: int = 0) -> Iterator[str]:
    if depth > MAX_NESTING:
        raise _nesting_error()
    if isinstance(value, list | tuple | np.ndarray):
        for item in value:
            name = item.get("name") if type(item) is dict else item
            if type(name) is str:
                yield name
            else:
                yield from _names_in(item, depth + 1)
    elif isinstance(value, set | frozenset):
        yield from _names_in(sorted(value, key=str), depth)
    elif isinstance(value, dict):
        yield from _names_in(value.get("name"), depth + 1)
    elif not pd.isna(value):
        yield str(value)


def _nesting_error() -> CellLimitError:
    return CellLimitError(
        f"A cell's lists are nested over the limit of {MAX_NESTING} levels. "
        "Give a flat list of names."
    )
