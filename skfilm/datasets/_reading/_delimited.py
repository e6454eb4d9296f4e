"""Text with a separator: CSV and its relatives."""

import csv
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice

import pandas as pd

from skfilm._cells import MAX_CELL_LENGTH
from skfilm.datasets._reading._job import Job, locate
from skfilm.datasets._reading._layout import (
    HEADER_SEARCH_ROWS,
    find_header,
    is_blank,
    no_header_error,
    table_from_rows,
)

_SEPARATORS = ",;\t|"
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_LIMIT_LOCK = threading.Lock()


def read_delimited(text: str, name: str, job: Job) -> pd.DataFrame:
    """Read text under the separator that gives the best row of film headers."""
    if "\r" in text:
        text = text.replace("\r\n", "\n")
        # A bare carriage return ends rows only in a file whose rows all end so.
        text = text.replace("\r", "\n" if text.count("\r") > text.count("\n") else " ")
    lines = _LINE.findall(text)

    with _long_cells():
        tops = {separator: _top_rows(lines, separator) for separator in _SEPARATORS}
        found = {separator: find_header(top, job) for separator, top in tops.items()}
        separator = max(found, key=lambda separator: found[separator].score)
        if not found[separator].n_known:
            raise no_header_error(name, [line.strip() for line in lines[:1]])
        start = found[separator].position
        rows = _split(lines, start, separator, name)

    headers = rows.pop(start + 1)
    _settle_widths(rows, len(headers), separator, name, job)
    return table_from_rows(headers, rows, f"{name} line", job)


def _top_rows(lines: list[str], separator: str) -> list[list[str]]:
    """Split the first lines one by one, lest a stray quote in a title hide the rest."""
    top = []
    for line in islice(lines, HEADER_SEARCH_ROWS):
        row: list[str] = []
        with suppress(csv.Error):
            row = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        top.append(row)
    return top


def _split(
    lines: list[str], start: int, separator: str, name: str
) -> dict[int, list[str]]:
    """Return the rows that aren't blank, by the number of the line that each starts."""
    # IMDb's data sets never quote, so a title there may open with a quotation mark.
    is_unquoted = lines[start].startswith("tconst\t")
    reader = csv.reader(
        islice(lines, start, None),
        delimiter=separator,
        skipinitialspace=True,
        strict=True,
        quoting=csv.QUOTE_NONE if is_unquoted else csv.QUOTE_MINIMAL,
    )
    rows = {}
    number = start + 1
    try:
        for row in reader:
            if not is_blank(row):
                rows[number] = row
            number = start + reader.line_num + 1
    except csv.Error as error:
        raise ValueError(
            f"{name} line {number} can't be split into cells ({error}): "
            f"{lines[number - 1][:60]!r}. Close its quotes, and double any inside a "
            f"cell. A cell may hold {MAX_CELL_LENGTH:,} characters."
        ) from error
    return rows


def _settle_widths(
    rows: dict[int, list[str]], width: int, separator: str, name: str, job: Job
) -> None:
    """Refuse or skip rows with too many fields, and report those with too few."""
    # One blank field too many may be a shifted row; on every row, it is a habit.
    if len(rows) > 1 and all(len(r) > width and not r[-1] for r in rows.values()):
        for row in rows.values():
            row.pop()

    uneven = {number: row for number, row in rows.items() if len(row) != width}
    lines = pd.Series([separator.join(row) for row in uneven.values()], list(uneven))
    lines = lines.rename_axis(f"{name} line")
    long = lines[[len(row) > width for row in uneven.values()]]
    if len(long) and job.on_bad_rows == "error":
        raise ValueError(
            f"{locate(long)} has {len(rows[long.index[0]])} fields, but the header has "
            f"{width} ({len(long)} such rows in all). Put quotes around cells that hold "
            f"{separator!r}, or pass on_bad_rows='skip' to leave such rows out."
        )
    for number in long.index:
        del rows[number]
    job.report(long, "Rows with too many fields, skipped")
    job.report(lines.drop(long.index), "Rows with too few fields, blank at the end")


@contextmanager
def _long_cells() -> Iterator[None]:
    """Lend the csv module our limit on a cell's length, which it keeps as a global."""
    with _LIMIT_LOCK:
        previous = csv.field_size_limit(MAX_CELL_LENGTH)
        try:
            yield
        finally:
            csv.field_size_limit(previous)
