"""Excel workbooks."""

import io
import re
import warnings
from functools import lru_cache
from itertools import islice
from typing import Any
from zipfile import ZipFile

import pandas as pd

from skfilm.datasets._reading._context import ReadContext
from skfilm.datasets._reading._currency import currency_of_locale
from skfilm.datasets._reading._files import (
    check_cells,
    is_workbook,
    open_archive,
    unpacking,
)
from skfilm.datasets._reading._layout import (
    HEADER_SEARCH_ROWS,
    find_header,
    is_blank,
    no_header_error,
    report_captions,
    table_from_rows,
)
from skfilm.datasets._reading._text import FormattedNumber, as_text

# A number format's parts: a currency with its locale, text, and what shows no words.
_FORMAT_PART = re.compile(
    r'\[\$(?P<symbol>[^-\]]*)-?(?P<locale>[^\]]*)\]|"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|'
    r"\[[^\]]*\]|[_*].|General|E[-+]|[\d#?.,/@]|(?P<bare>.)"
)
_HIDDEN_BLANKS = {
    "Formulas that were never calculated, blank until the workbook is saved again": (
        re.compile(rb'<c r="(\w+)"(?: s="\d+")?><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
    ),
    "Cells merged over several rows, whose value went to the first only": (
        re.compile(rb'<mergeCell ref="([A-Z]+(\d+):[A-Z]+(?!\2")\d+)"')
    ),
}


def read_workbook(
    content: bytes, name: str, context: ReadContext
) -> list[pd.DataFrame]:
    """Return a table for each sheet that has film headers."""
    archive = open_archive(content, name)
    if not is_workbook(archive):
        raise ValueError(f"{name} is a zip inside another archive. Unpack it first.")
    sheets = _read_sheets(content, name, context.sheet)
    tables = []
    for title, rows in sheets.items():
        if found := find_header(
            list(islice(rows.values(), HEADER_SEARCH_ROWS)), context
        ):
            place = f"{name} sheet {title!r} row" if len(sheets) > 1 else f"{name} row"
            *above, header = islice(rows, found[1] + 1)
            captions = {n: " ".join(map(as_text, rows.pop(n))) for n in above}
            report_captions(captions, place, context)
            headers = rows.pop(header)
            tables.append(table_from_rows(headers, rows, place, context))
    if not tables:
        first_rows = [next(iter(rows.values()), []) for rows in sheets.values()]
        raise no_header_error(name, next(filter(None, first_rows), []))
    _report_hidden_blanks(archive, name, context)
    return tables


def _report_hidden_blanks(archive: ZipFile, name: str, context: ReadContext) -> None:
    """Report cells that look filled in a spreadsheet program, but hold nothing."""
    for member in archive.namelist():
        if member.startswith("xl/worksheets/") and member.endswith(".xml"):
            with unpacking(name):
                markup = archive.read(member)
            for what, pattern in _HIDDEN_BLANKS.items():
                if places := [match[1].decode() for match in pattern.finditer(markup)]:
                    context.notes.append(
                        f"{what}: {len(places)} ({name} {', '.join(places[:3])})"
                    )


def _read_sheets(
    content: bytes, name: str, wanted: str | None
) -> dict[str, dict[int, list[Any]]]:
    import openpyxl

    # openpyxl warns of styles and extensions that it ignores, as we do.
    with warnings.catch_warnings(action="ignore"), unpacking(name):
        book = openpyxl.load_workbook(
            io.BytesIO(content), read_only=True, data_only=True
        )
        sheets = {
            sheet.title: _read_rows(sheet, name)
            for sheet in book.worksheets
            if sheet.title == wanted or (not wanted and sheet.sheet_state == "visible")
        }
    if wanted and not sheets:
        raise ValueError(f"{name} has no sheet {wanted!r}, only {book.sheetnames}.")
    return sheets


def _read_rows(sheet: Any, name: str) -> dict[int, list[Any]]:
    """Return the rows that hold something, cut to the columns that do."""
    sheet.reset_dimensions()  # The size that a sheet declares is often wrong.
    rows: dict[int, dict[int, Any]] = {}
    used: set[int] = set()
    for number, cells in enumerate(sheet.iter_rows(), start=1):
        row = {c.column: _shown_value(c) for c in cells if c.value is not None}
        if row and not is_blank(row.values()):
            rows[number] = row
            used.update(row)
            check_cells(len(rows), len(used), name)
    columns = sorted(used)
    return {n: [row.get(column, "") for column in columns] for n, row in rows.items()}


def _shown_value(cell: Any) -> Any:
    """Return a cell's value, with the currency or unit that only its format holds."""
    if type(cell.value) in (int, float) and (unit := _unit_in(cell.number_format)):
        number = FormattedNumber(cell.value)
        shown = round(cell.value * (100 if unit == "%" else 1), 9)
        number.text = f"{as_text(shown)} {unit}"
        return number
    return cell.value


@lru_cache
def _unit_in(number_format: str) -> str:
    """Return the words of a format like '"R$" #,##0', '[$$-1009]#,##0' or '0%'."""
    positive = number_format.split(";")[0]
    unit = ""
    for part in _FORMAT_PART.finditer(positive):
        if part["symbol"] in ("$", "¥", "￥", "kr", "kr."):  # Of several countries.
            unit += f" {currency_of_locale(part['locale']) or part['symbol']} "
        else:
            unit += "".join(
                filter(None, part.group("symbol", "quoted", "escaped", "bare"))
            )
    if re.search(r"[#0],(?![#0])", positive):  # It shows 1500000 as 1.5M.
        unit = re.sub(r"(?i)(?<![a-z])(k|m[mn]?|bn?|mio|[mb]illions?)\b", "", unit)
    return unit.strip(" \xa0()+-")
