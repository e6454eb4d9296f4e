"""Columns of names, whatever joins them."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from skfilm.datasets._reading._context import ReadContext
from skfilm.datasets._reading._decoration import (
    bare_name,
    may_be_decorated,
    without_remarks,
)
from skfilm.datasets._reading._text import (
    MISSING,
    UNTIDY,
    as_arrow,
    as_text,
    as_texts,
    search,
)
from skfilm.datasets._reading._vocabulary import language_name
from skfilm.table._cells import CellLimitError, parse_list, parse_records
from skfilm.table._prose import MAY_BE_PROSE, split_prose

_UNQUOTED_LIST = re.compile(r"""[\[{][^'"]*[\]}]""")
# TMDB's jobs. Its Writing department also has storyboard artists and script editors.
_JOBS = {
    "directors": re.compile("Director"),
    "writers": re.compile(
        r"(Original |Short |Graphic |Comic |Theatre )?(Story|Novel|Book|Play)|Author|"
        r"Screenplay|Screenstory|Teleplay|Characters|Adaptation|Dialogue|.*Writer"
    ),
}
_HAN = "[\u4e00-\u9fff·]"
_SPACE_IN_CHINESE = re.compile(f"(?<={_HAN}{_HAN}) (?={_HAN}{_HAN})")


def parse_names(cells: pd.Series, column: str, context: ReadContext) -> list[list[str]]:
    """Return each cell's names."""
    texts = as_texts(cells if cells.dtype == "str" else cells.map(_if_text))
    is_bracketed = texts.str.startswith(("[", "{")).to_numpy()
    bare = texts.mask(is_bracketed, "") if is_bracketed.any() else texts
    filled = pc.if_else(pc.equal(as_arrow(bare), ""), None, as_arrow(bare))
    lists, is_plain = _as_lists(pc.split_pattern(filled, "|"), _odd_names(column))
    is_plain &= ~is_bracketed
    # A genre never holds a comma, so it splits even beside cells with bars.
    is_prose = column == "genres" or not (
        bare.str.contains("|", regex=False).any()
        or texts.str.startswith(("['", '["', "[{")).any()
    )
    if is_prose:
        is_plain &= ~bare.str.contains(MAY_BE_PROSE).to_numpy()
    is_spaced = is_prose and _spaces_separate(bare)
    if is_spaced:
        is_plain &= ~bare.str.contains(" ", regex=False).to_numpy()
    is_odd = re.compile(_odd_names(column), re.MULTILINE).search

    @cache
    def clean(name: str) -> str:
        name = as_text(bare_name(name, column) if is_odd(name) else name)
        name = language_name(name) if column == "languages" else name
        return "" if name in MISSING else name

    def names_in(cell: Any) -> list[str]:
        if column == "languages" and "iso_639_1" in str(cell):
            # TMDB names each language in that language.
            cell = [r.get("iso_639_1", r) for r in parse_records(cell)] or cell
        names = parse_list(cell)
        joined = "\n".join(names)
        if joined.isascii() and not is_odd(joined) and MISSING.isdisjoint(names):
            return names
        return parse_list(list(map(clean, names)))

    @cache
    def split(text: str) -> list[str]:
        if text in MISSING:
            return []
        if _UNQUOTED_LIST.fullmatch(text):
            return names_in(split_prose(re.sub(r"[][{}]", "", text), column))
        if is_prose and "|" not in text and text[0] not in "[{":
            text = _SPACE_IN_CHINESE.sub("、", text) if is_spaced else text
            return names_in(split_prose(without_remarks(text, column), column))
        return names_in(text)

    def parse(cell: Any) -> list[str]:
        return split(cell).copy() if isinstance(cell, str) else names_in(cell)

    if cells.dtype != "str":
        is_typed = np.array([not isinstance(c, str) for c in cells.tolist()], bool)
        is_plain &= ~is_typed
        if (typed := _lists_of_text(cells)) is not None:
            lists, is_plain = _as_lists(typed, f"{_odd_names(column)}|{UNTIDY}")
        texts = texts.astype(object).mask(is_typed, cells.astype(object))
    positions = np.flatnonzero(~is_plain)
    parsed = _each_cell(parse, texts.iloc[positions], context)
    for position, names in zip(positions.tolist(), parsed, strict=True):
        lists[position] = names
    return lists


def parse_crew(cells: pd.Series, context: ReadContext) -> dict[str, list[list[str]]]:
    """Return the directors and writers among TMDB's records of a crew."""
    crews = _each_cell(_credited, cells, context)
    return {
        column: [
            parse_list([who for role, who in crew if role == column]) for crew in crews
        ]
        for column in _JOBS
    }


def _odd_names(column: str) -> str:
    """Return a pattern for the names that may need more than splitting."""
    return may_be_decorated(column) + "|^[a-z]{2}$" * (column == "languages")


def _spaces_separate(texts: pd.Series) -> bool:
    """Tell whether single spaces are what joins a column's Chinese names."""
    first = [text for text in as_arrow(texts)[:200].to_pylist() if not text.isascii()]
    # Japanese has a space inside a name.
    other = re.compile(f"{MAY_BE_PROSE}|[\u3040-\u30fa]")
    spaced = [t for t in first if _SPACE_IN_CHINESE.search(t) and not other.search(t)]
    return bool(spaced) and len(spaced) > len(list(filter(other.search, first)))


def _lists_of_text(cells: pd.Series) -> pa.Array | None:
    """Return a column in Arrow's form if each cell is a list of names already."""
    values = cells.tolist()
    with suppress(pa.ArrowException, UnicodeError):
        if set(map(type, values)) <= {list, np.ndarray}:
            lists = pa.array(values, pa.large_list(pa.large_string()))
            return None if lists.values.null_count else lists
    return None


def _as_lists(split: pa.Array, odd: str) -> tuple[list[list[str]], NDArray[np.bool_]]:
    """Convert a whole column at once, and tell which rows need no tidying after it."""
    encoded = split.flatten().dictionary_encode()
    names, codes = encoded.dictionary, np.asarray(encoded.indices)
    rows = np.asarray(split.value_parent_indices())

    is_padded = pc.not_equal(names, pc.utf8_trim_whitespace(names))
    is_odd = pc.or_(is_padded, pc.is_in(names, pa.array(MISSING, names.type)))
    is_odd = np.asarray(is_odd) | search(names, odd)
    is_plain = np.ones(len(split), dtype=bool)
    is_plain[rows[is_odd[codes]]] = False
    credits = np.sort(rows * len(names) + codes)
    repeats = credits[1:][np.diff(credits) == 0]
    is_plain[repeats // max(len(names), 1)] = False

    flat = np.asarray(names)[codes].tolist()
    bounds = pairwise(np.asarray(split.offsets).tolist())
    return [flat[start:stop] for start, stop in bounds], is_plain


def _if_text(cell: Any) -> str:
    return cell if isinstance(cell, str) else ""


def _credited(cell: Any) -> list[tuple[str, Any]]:
    return [
        (column, record)
        for record in parse_records(cell)
        for column, jobs in _JOBS.items()
        if jobs.fullmatch(str(record.get("job")))
    ]


def _each_cell(
    parse: Callable[[Any], list[Any]], cells: pd.Series, context: ReadContext
) -> list[list[Any]]:
    lists, broken = [], []
    for position, value in enumerate(cells.tolist()):
        try:
            lists.append(parse(value))
        except CellLimitError as error:
            place = f"{cells.index.name} {cells.index[position]}"
            raise ValueError(f"In column {cells.name!r}, {place}: {error}") from error
        except ValueError:
            lists.append([])
            broken.append(position)
    context.report(
        cells.iloc[broken], f"{cells.name!r} isn't a whole list, made missing"
    )
    return lists
