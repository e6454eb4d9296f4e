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
from skfilm.datasets._reading._files import check_cells, open_archive, unpacking
from skfilm.datasets._reading._layout import (
    HEADER_SEARCH_ROWS,
    find_header,
    is_blank,
    no_header_error,
    report_captions,
    table_from_rows,
)
from skfilm.datasets._reading._text import as_text

# As in '[$€-407]#,##0', '"£"#,##0' and '0%'. After a comma, M is only displayed.
_SHOWN_UNIT = re.compile(r"\[\$([^-\]]+)|([€£¥￥₹₩%])|(?<!,)\"\s*([MmKk])\"")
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
            width = max(map(len, rows.values()))
            headers = rows.pop(header)
            headers += [""] * (width - len(headers))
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
    damage = (KeyError, IndexError, TypeError, SyntaxError)
    with warnings.catch_warnings(action="ignore"), unpacking(name, *damage):
        book = openpyxl.load_workbook(
            io.BytesIO(content), read_only=True, data_only=True
        )
        sheets = {sheet.title: sheet for sheet in book.worksheets}
        if wanted is None:
            chosen = [s for s in sheets.values() if s.sheet_state == "visible"]
        elif wanted in sheets:
            chosen = [sheets[wanted]]
        else:
            raise ValueError(f"{name} has no sheet {wanted!r}, only {list(sheets)}.")
        return {sheet.title: _read_rows(sheet, name) for sheet in chosen}


def _read_rows(sheet: Any, name: str) -> dict[int, list[Any]]:
    sheet.reset_dimensions()  # The size that a sheet declares is often wrong.
    rows: dict[int, list[Any]] = {}
    n_rows = 0
    for number, cells in enumerate(sheet.iter_rows(), start=1):
        n_rows += bool(cells)
        check_cells(n_rows, len(cells), name)
        row = [_shown_value(cell) for cell in cells]
        if not is_blank(row):
            rows[number] = row
    return rows


def _shown_value(cell: Any) -> Any:
    """Return a cell's value, with the currency or unit that only its format holds."""
    if cell.value is None:
        return ""
    if type(cell.value) in (int, float) and (unit := _unit_in(cell.number_format)):
        return f"{as_text(round(cell.value * (100 if unit == '%' else 1), 9))} {unit}"
    return cell.value


@lru_cache
def _unit_in(number_format: str) -> str:
    return " ".join(dict.fromkeys(map("".join, _SHOWN_UNIT.findall(number_format))))
