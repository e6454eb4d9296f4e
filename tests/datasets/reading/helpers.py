"""Small files for the readers' tests."""

import csv
import io
import warnings
import zipfile

import openpyxl

from skfilm.datasets import ReadWarning, read_films


def reported(reader, *args, **options):
    """Return a reader's result, and the text of its one warning or else ""."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", ReadWarning)
        result = reader(*args, **options)
    assert len(caught) <= 1
    return result, "".join(str(warning.message) for warning in caught)


def read_text(text, **options):
    return reported(read_films, io.StringIO(text), **options)


def read_column(header, cells, **options):
    """Read cells under a header, as the second column of a CSV file."""
    text = io.StringIO()
    rows = [(f"Film {number}", cell) for number, cell in enumerate(cells)]
    csv.writer(text).writerows([("working title", header), *rows])
    return read_text(text.getvalue(), **options)


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return io.BytesIO(content.getvalue())


def workbook(sheets, edit=lambda sheet: None):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        edit(sheet)
    content = io.BytesIO()
    book.save(content)
    return io.BytesIO(content.getvalue())
