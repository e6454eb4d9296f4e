"""Where the films are in a grid: under the header, and above any totals or notes."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from skfilm.datasets._reading._context import ReadContext
from skfilm.datasets._reading._files import check_cells
from skfilm.datasets._reading._headers import known_in, read_header
from skfilm.datasets._reading._text import MISSING, as_text, as_texts
from skfilm.table._schema import IDENTITY_COLUMNS, NUMBER_COLUMNS

HEADER_SEARCH_ROWS = 30

_TOTAL = re.compile(
    r"((grand )?totals?|sum|average|promedio|合计|总计|합계):?", re.IGNORECASE
)
_FOOTNOTE = re.compile(r"```|# |(source|notes?|fuente|来源|注)[:：]", re.IGNORECASE)
_MEASURED = (*NUMBER_COLUMNS, "release_date", "user_rating")
_UNIT = re.compile(r"\D+|\D*000s?\)?|\(?([01]-|/|out of )(5|10|100)\)?")
_RULE = re.compile(r"(:?-{3,}:?)?")  # Under the header of a Markdown table.
_DIGIT = re.compile(r"\d")
_YEAR = re.compile(r"(19|20)\d\d")


Score = tuple[int, bool, float]


class NoFilmTableError(ValueError):
    """The file holds something other than films, which an archive may well do."""


def find_header(
    rows: Sequence[Sequence[Any]], context: ReadContext
) -> tuple[Score, int] | None:
    """Return the score and position of the row most like a header, if any is."""
    scores = {}
    named: list[set[str]] = []
    for position, row in enumerate(rows):
        known = known_in(row, context)
        filled = [str(cell) for cell in row if cell != ""]
        # "Actor 3" under "Cast" is a name, though it could be a header.
        has_digits = any(map(_DIGIT.search, filled))
        if has_digits and any(known.keys() <= above for above in named):
            continue
        # One word among numbers is a film's row: "Movie" as its type, say.
        if len(known) > 1 or (known and not any(map(str.isdigit, filled))):
            # Of rows that name as many columns: not a caption, then the usual names.
            scores[position] = len(known), len(filled) > 1, -sum(known.values())
            if len(filled) > 1:  # Not a caption.
                named.append(set(known))
    if not scores:
        return None
    best = max(scores, key=scores.__getitem__)
    # Of two rows of headers, the lower may name more columns, but not the titles.
    is_lower = best - 1 in scores and "title" not in known_in(rows[best], context)
    if is_lower and _join_headers(rows[best - 1], rows[best], context):
        return scores[best], best - 1
    return scores[best], best


def report_captions(rows: dict[int, str], place: str, context: ReadContext) -> None:
    """Report the rows above a header."""
    captions = {number: text for number, text in rows.items() if text.strip(",;\t\n ")}
    context.report(
        pd.Series(captions).rename_axis(place), "Rows above the header, left out"
    )


def no_header_error(name: str, first_row: Sequence[Any]) -> NoFilmTableError:
    """Return the error for a file in which no header is known."""
    if is_blank(first_row):
        return NoFilmTableError(f"{name} is empty. Save or download it again.")
    return NoFilmTableError(
        f"{name} has no header that names a film column, such as 'title'. It "
        f"starts with {str(first_row)[:200]}. Add a header row, or say what its "
        "headers mean: columns={'Header': 'title'}."
    )


def is_blank(row: Iterable[Any]) -> bool:
    """Tell whether a row holds nothing but spaces."""
    return not any(map(as_text, row))


def table_from_rows(
    headers: list[Any], rows: dict[int, list[Any]], place: str, context: ReadContext
) -> pd.DataFrame:
    """Return the numbered rows below a header as a raw table."""
    check_cells(len(rows), len(headers), place.rsplit(" ", 1)[0])
    for row in rows.values():
        row += [""] * (len(headers) - len(row))
    index = pd.Index(list(rows), dtype=int, name=place)
    cells = pd.DataFrame(list(rows.values()), index, range(len(headers)), dtype=object)
    return trim(cells, headers, context)


def trim(cells: pd.DataFrame, headers: list[Any], context: ReadContext) -> pd.DataFrame:
    """Put headers on a grid, and leave out the rows and columns that hold no film."""
    headers = list(map(as_text, headers))
    table = cells.set_axis(headers, axis="columns")
    if len(blank := _rows_equal_to(table, [""] * len(headers))):
        table = table.drop(blank)

    not_films = _rows_equal_to(table, headers).tolist() if len(headers) > 1 else []
    for number in table.index[::-1]:
        if not _is_footer(table.loc[number].tolist()):
            break
        not_films.append(number)
    first_row = table.iloc[0].tolist() if len(table) else None
    if first_row and (joined := _join_headers(headers, first_row, context)):
        table = table.set_axis(joined, axis="columns")
        not_films.append(table.index[0])
    if not_films:
        rows = table.loc[sorted(set(not_films))].map(as_text)
        what = "Rows of headers, units, totals or notes, left out"
        context.report(rows.agg(" ".join, axis="columns"), what)
        table = table.drop(rows.index)

    is_kept = [bool(h) or not is_blank(table.iloc[:, i]) for i, h in enumerate(headers)]
    return table if all(is_kept) else table.loc[:, is_kept]


def _rows_equal_to(table: pd.DataFrame, row: list[str]) -> pd.Index:
    positions = np.arange(len(table))
    for column, text in enumerate(row):
        if len(positions):
            cells = table.iloc[:, column].iloc[positions]
            positions = positions[(as_texts(cells) == text).to_numpy()]
    return table.index[positions]


def _is_footer(row: list[Any]) -> bool:
    first, *others = filter(None, map(as_text, row))
    if not others:
        return bool(_FOOTNOTE.match(first))
    # A film called "Total" would have a year, or words beside its numbers.
    is_of_a_film = any(_YEAR.fullmatch(cell) or cell.isalpha() for cell in others)
    return bool(_TOTAL.fullmatch(first)) and not is_of_a_film


def _join_headers(
    upper: Sequence[Any], lower: Sequence[Any], context: ReadContext
) -> list[str] | None:
    """Return the headers that two rows make together, or None if the lower is a film.

    A second row of headers gives units, or parts of a merged header, or translates.
    """

    def column_of(header: str) -> str | None:
        meaning = read_header(header, context)
        return meaning.column if meaning else None

    headers, cells = list(map(as_text, upper)), list(map(as_text, lower))
    if known_in(headers, context).keys().isdisjoint(IDENTITY_COLUMNS):
        return None
    pairs = list(zip(headers, cells, strict=False))
    repeated = {column_of(h) for h, cell in pairs if column_of(h) == column_of(cell)}
    repeated.discard(None)
    is_translated = "title" in repeated and not any(map(_DIGIT.search, cells))
    is_rule = any(cells) and all(map(_RULE.fullmatch, cells))
    if is_rule or (is_translated and len(repeated) > 1):
        return headers
    joined, merged = headers.copy(), ""
    for position, (header, cell) in enumerate(pairs):
        merged = header or merged
        column = column_of(header)
        if not cell or (column != "title" and cell in MISSING):
            continue
        if column not in (*_MEASURED, None) or not _UNIT.fullmatch(cell):
            return None
        both = f"{merged} ({cell.strip('()[]')})"
        joined[position] = cell if column_of(cell) and not column_of(merged) else both
    # Words under unknown headers alone may be the only sign of a film.
    changed = [
        (old, new) for old, new in zip(headers, joined, strict=True) if old != new
    ]
    is_headers = any(
        not old or column_of(old) or column_of(new) for old, new in changed
    )
    return joined if is_headers or MISSING.issuperset(cells) else None
