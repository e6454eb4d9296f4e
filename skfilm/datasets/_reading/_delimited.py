"""Text with a separator: CSV and its relatives."""

import csv
import io
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from skfilm.datasets._reading._context import ReadContext, locate
from skfilm.datasets._reading._files import check_cells
from skfilm.datasets._reading._layout import (
    HEADER_SEARCH_ROWS,
    find_header,
    is_blank,
    no_header_error,
    report_captions,
    table_from_rows,
    trim,
)
from skfilm.table._cells import MAX_CELL_LENGTH

_SEPARATORS = ",;\t|"
_LIMIT_LOCK = threading.Lock()


def read_delimited(content: bytes, name: str, context: ReadContext) -> pd.DataFrame:
    """Read UTF-8 under the separator that gives the best row of film headers."""
    if b"\r" in content:
        content = content.replace(b"\r\n", b"\n")
    if b"\r" in content:
        # A bare carriage return ends rows only in a file whose rows all end so.
        ends_rows = content.count(b"\r") > content.count(b"\n")
        content = content.replace(b"\r", b"\n" if ends_rows else b" ")
    first_lines = list(islice(io.BytesIO(content), HEADER_SEARCH_ROWS))
    top = [line.decode() for line in first_lines]
    with _long_cells():
        splits = {
            separator: _row_from_each(top, separator) for separator in _SEPARATORS
        }
    found = {
        s: best for s, rows in splits.items() if (best := find_header(rows, context))
    }
    if not found:
        raise no_header_error(name, [line.strip() for line in top if line.strip()][:1])
    separator = max(found, key=lambda separator: found[separator][0])
    _, start = found[separator]
    report_captions(dict(enumerate(top[:start], start=1)), f"{name} line", context)

    body = content[sum(map(len, first_lines[:start])) :]
    width = len(splits[separator][start])
    check_cells(body.count(b"\n"), width, name)
    if body.startswith(b"tconst\t"):  # IMDb's data sets never quote: quotes are text.
        body = re.sub(rb'\t("[^\t\n]*)', lambda cell: b"\t" + _quoted(cell[1]), body)
    table = _read_regular(body, separator, width)
    if table is not None:
        table.index = (table.index + start + 1).rename(f"{name} line")
        return trim(table[1:], table.iloc[0].tolist(), context)

    rows = _split_rows(body, start + 1, separator, name, context)
    headers = rows.pop(start + 1)
    _settle_widths(rows, len(headers), separator, name, context)
    return table_from_rows(headers, rows, f"{name} line", context)


def _row_from_each(lines: list[str], separator: str) -> list[list[str]]:
    """Read a row afresh from each line, lest a stray quote above hide the header."""
    rows: list[list[str]] = [[] for _ in lines]
    for start in range(len(lines)):
        reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True)
        with suppress(csv.Error):
            rows[start] = next(reader)
    return rows


def _read_regular(content: bytes, separator: str, width: int) -> pd.DataFrame | None:
    """Read full, properly quoted rows, each labelled with its line, or return None.

    Arrow is several times quicker than the csv module, but it knows no line numbers,
    and lets an unclosed quote swallow the lines after it.
    """
    octets = np.frombuffer(content, np.uint8)
    quotes = np.flatnonzero(octets == ord('"'))
    outside = np.concatenate([quotes[::2] - 1, quotes[1::2] + 1])
    beside_quotes = octets[outside[(outside >= 0) & (outside < len(octets))]]
    strays = beside_quotes.tobytes().translate(None, f'"\n{separator}'.encode())
    if len(quotes) % 2 or strays:
        return None
    line_ends = np.flatnonzero(octets[:-1] == ord("\n"))
    ends_a_row = np.searchsorted(quotes, line_ends) % 2 == 0
    first_lines = np.flatnonzero(np.concatenate([[True], ends_a_row]))
    names = list(map(str, range(width)))
    try:
        cells = pyarrow.csv.read_csv(
            pa.BufferReader(content),
            pyarrow.csv.ReadOptions(use_threads=False, column_names=names),
            pyarrow.csv.ParseOptions(
                delimiter=separator, newlines_in_values=True, ignore_empty_lines=False
            ),
            pyarrow.csv.ConvertOptions(
                check_utf8=False, column_types=dict.fromkeys(names, pa.large_string())
            ),
        )
    except pa.ArrowInvalid:
        return None
    return cells.combine_chunks().to_pandas(use_threads=False).set_axis(first_lines)


def _split_rows(
    body: bytes, first: int, separator: str, name: str, context: ReadContext
) -> dict[int, list[str]]:
    """Return the rows that aren't blank, by the number of the line that each starts."""
    lines = [line.decode() for line in io.BytesIO(body)]
    rows, skipped = {}, {}
    start = 0
    with _long_cells():
        while start < len(lines):
            rest = map(lines.__getitem__, range(start, len(lines)))
            reader = csv.reader(
                rest, delimiter=separator, skipinitialspace=True, strict=True
            )
            try:
                row = next(reader)
                n_lines = reader.line_num
            except csv.Error as error:
                row, n_lines = _keep_quotes(lines[start], separator), 1
                if not row and (context.on_bad_rows == "error" or not start):
                    raise ValueError(
                        f"{name} line {first + start} can't be split into cells "
                        f"({error}): {lines[start][:60]!r}. Close its quotes, or pass "
                        "on_bad_rows='skip' to leave such rows out. A cell may hold "
                        f"{MAX_CELL_LENGTH:,} characters."
                    ) from error
                if not row:
                    skipped[first + start] = lines[start]
            if not is_blank(row):
                rows[first + start] = row
            start += n_lines
    unsplit = pd.Series(skipped).rename_axis(f"{name} line")
    context.report(unsplit, "Rows with an open quote, skipped")
    return rows


def _keep_quotes(line: str, separator: str) -> list[str]:
    """Split a line where a quotation starts an unquoted cell: `"Heat" is a film`."""
    end = re.escape(separator)
    quoted = r'"((?:\\"|[^"]|"")*+)" *'
    cell = re.compile(rf' *+(?:{quoted}|((?:"[^"]*+"[^{end}"]|(?!"))[^{end}]*+)){end}')
    line = line.removesuffix("\n") + separator
    cells, position = [], 0
    while match := cell.match(line, position):
        cells.append(match[2] or re.sub(r'["\\]"', '"', match[1] or ""))
        position = match.end()
    return cells if position == len(line) else []


def _settle_widths(
    rows: dict[int, list[str]],
    width: int,
    separator: str,
    name: str,
    context: ReadContext,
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
    if len(long) and context.on_bad_rows == "error":
        raise ValueError(
            f"{locate(long)} has {len(rows[long.index[0]])} fields, but the header has "
            f"{width} ({len(long)} such rows in all). Quote the cells that hold "
            f"{separator!r}, or pass on_bad_rows='skip' to leave such rows out."
        )
    for number in long.index:
        del rows[number]
    context.report(long, "Rows with too many fields, skipped")
    context.report(lines.drop(long.index), "Rows with too few fields, blank at the end")


def _quoted(cell: bytes) -> bytes:
    return b'"' + cell.replace(b'"', b'""') + b'"'


@contextmanager
def _long_cells() -> Iterator[None]:
    """Lend the csv module our limit on a cell's length, which it keeps as a global."""
    with _LIMIT_LOCK:
        previous = csv.field_size_limit(MAX_CELL_LENGTH)
        try:
            yield
        finally:
            csv.field_size_limit(previous)
