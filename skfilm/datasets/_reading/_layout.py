"""Where the films are in a grid: under the header, and above any totals or notes."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from skfilm._schema import NUMBER_COLUMNS
from skfilm.datasets._reading._files import check_cells
from skfilm.datasets._reading._headers import count_known, read_header
from skfilm.datasets._reading._job import Job
from skfilm.datasets._reading._text import MISSING, as_text

HEADER_SEARCH_ROWS = 30

_TOTAL = re.compile(
    r"((grand )?totals?|sum|average|promedio|合计|总计):?", re.IGNORECASE
)
_FOOTNOTE = re.compile(r"```|# |(source|notes?|fuente|来源|注)[:：]", re.IGNORECASE)
_YEAR = re.compile(r"(19|20)\d\d")


class NoFilmTableError(ValueError):
    """The file holds something other than films, which an archive may well do."""


class Found(NamedTuple):
    """The row most like a header."""

    n_known: int
    is_wide: bool
    position: int

    @property
    def score(self) -> tuple[int, bool, int]:
        """Rank by film columns named; then a lone caption loses, then the first wins."""
        return self.n_known, self.is_wide, -self.position


def find_header(rows: Sequence[Sequence[Any]], job: Job) -> Found:
    """Return the row that names the most film columns."""
    found = [
        Found(count_known(row, job), sum(cell != "" for cell in row) > 1, position)
        for position, row in enumerate(rows)
    ]
    return max(found, key=lambda row: row.score, default=Found(0, False, 0))


def no_header_error(name: str, first_row: Sequence[Any]) -> NoFilmTableError:
    """Return the error for a file in which no header is known."""
    if is_blank(first_row):
        return NoFilmTableError(f"{name} is empty. Save or download it again.")
    return NoFilmTableError(
        f"{name} has no header that names a film column, such as 'title' or 'year'. It "
        f"starts with {str(first_row)[:200]}. Add a header row, or say what its headers "
        "mean: columns={'Header': 'title'}."
    )


def is_blank(row: Sequence[Any]) -> bool:
    """Tell whether a row holds nothing but spaces."""
    return not any(map(as_text, row))


def table_from_rows(
    headers: list[str], rows: dict[int, list[Any]], place: str, job: Job
) -> pd.DataFrame:
    """Return the numbered rows below a header as a raw table."""
    check_cells(len(rows), len(headers), place.rsplit(" ", 1)[0])
    for row in rows.values():
        row += [""] * (len(headers) - len(row))
    not_films = [number for number, row in rows.items() if row == headers]
    headers = [as_text(header) for header in headers]
    for number in reversed(rows):
        if not _is_footer(rows[number]):
            break
        not_films.append(number)
    if rows and (with_units := _join_units(headers, next(iter(rows.values())), job)):
        headers = with_units
        not_films.append(next(iter(rows)))

    left_out = {n: " ".join(map(as_text, rows.pop(n))) for n in sorted(set(not_films))}
    job.report(
        pd.Series(left_out).rename_axis(place),
        "Rows of headers, units, totals or notes, left out",
    )
    cells = np.array(list(rows.values()), dtype=object).reshape(-1, len(headers))
    index = pd.Index(list(rows), dtype=int, name=place)
    table = pd.DataFrame(cells, index, headers, dtype=object)
    is_kept = [bool(h) or not is_blank(cells[:, i]) for i, h in enumerate(headers)]  # type: ignore[arg-type]
    return table.loc[:, is_kept]


def _is_footer(row: list[Any]) -> bool:
    first, *others = filter(None, map(as_text, row))
    if not others:
        return bool(_FOOTNOTE.match(first))
    # A film called "Total" would have a year, or words beside its numbers.
    is_of_a_film = any(_YEAR.fullmatch(cell) or cell.isalpha() for cell in others)
    return bool(_TOTAL.fullmatch(first)) and not is_of_a_film


def _join_units(headers: list[str], row: list[Any], job: Job) -> list[str] | None:
    """Return the headers with this row's units added, or None if it holds a film."""
    joined = []
    for header, cell in zip(headers, map(as_text, row), strict=True):
        meaning = read_header(header, job)
        column = meaning.column if meaning else None
        if not cell or (cell in MISSING and column != "title"):
            joined.append(header)
        elif column in (*NUMBER_COLUMNS, "release_date") and not cell[0].isdigit():
            joined.append(f"{header} ({cell.strip('()[]')})")
            if any(map(str.isdigit, cell)):
                return None
        else:
            return None
    return joined
