"""The one parser of list cells, and the key by which names match."""

import ast
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

# A bracket alone doesn't make a literal: "[REC] Films" is a name.
_LITERAL_START = re.compile(r"""\[\s*[\[{"'\]]|\{\s*["'}]""")
_LATIN_ACCENTS = re.compile("[\u0300-\u036f]")
_PUNCTUATION = re.compile(r"[\W_]+")


def parse_list(cell: Any, separator: str = "|") -> list[str]:
    """Return a cell's names, in order and without repeats.

    The cell may be a list or array, joined text, a list literal, JSON records with a
    ``name``, or missing.
    """
    if isinstance(cell, str):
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


def name_key(name: str) -> str:
    """Return what a name's spellings share, whatever their case or punctuation."""
    folded = name.casefold()
    if not folded.isascii():
        folded = _LATIN_ACCENTS.sub("", unicodedata.normalize("NFKD", folded))
    return _PUNCTUATION.sub("", folded) or folded


def _parse_literal(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        pass
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError) as error:
        raise ValueError(
            f"The cell {text[:60]!r} starts like a list but isn't one. "
            "Close its quotes and brackets, or join its names with '|'."
        ) from error


def _names_in(value: Any) -> Iterator[str]:
    if isinstance(value, list | tuple | np.ndarray):
        for item in value:
            if type(item) is str:
                yield item
            else:
                yield from _names_in(item)
    elif isinstance(value, set | frozenset):
        yield from _names_in(sorted(value, key=str))
    elif isinstance(value, dict):
        yield from _names_in(value.get("name"))
    elif not pd.isna(value):
        yield str(value)
