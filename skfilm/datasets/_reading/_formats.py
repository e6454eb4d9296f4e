"""From a file's content to raw tables: frames under the file's own headers.

A raw table's index holds each row's number in the file, and is named for the file.
"""

import io
import json
import re
from typing import Any

import charset_normalizer
import pandas as pd

from skfilm.datasets._reading._delimited import read_delimited
from skfilm.datasets._reading._files import (
    ZIP_MAGIC,
    File,
    check_bytes,
    check_cells,
    unpacking,
)
from skfilm.datasets._reading._headers import count_known
from skfilm.datasets._reading._job import Job
from skfilm.datasets._reading._layout import NoFilmTableError, no_header_error
from skfilm.datasets._reading._workbook import read_workbook

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "gb18030"]
_OLD_EXCEL_MAGIC = b"\xd0\xcf\x11\xe0"
_JSON_START = re.compile(r"\s*(\{|\[\s*[\[{\]])")
_SPACE = re.compile(r"\s*")


def read_tables(file: File, job: Job) -> list[pd.DataFrame]:
    """Return a file's film tables. Its content tells its format, whatever its name."""
    content = file.read()
    if isinstance(content, bytes):
        if content.startswith(ZIP_MAGIC):
            return read_workbook(content, file.name, job)
        if content.startswith(b"PAR1"):
            return [from_frame(_read_parquet(content, file.name), file.name, job)]
        if content.startswith(_OLD_EXCEL_MAGIC):
            raise ValueError(
                f"{file.name} is an old or locked Excel file. Save it as plain .xlsx."
            )
    text = decode(content, file.name, job)
    del content
    if _JSON_START.match(text):
        return [from_frame(_read_json(text, file.name, job), file.name, job)]
    return [read_delimited(text, file.name, job)]


def decode(content: bytes | str, name: str, job: Job) -> str:
    """Return a file's text."""
    if isinstance(content, bytes):
        encodings = [job.encoding] if job.encoding else _ENCODINGS
        best = charset_normalizer.from_bytes(content, cp_isolation=encodings).best()
        if best is None:
            raise ValueError(
                f"{name} isn't text in {', '.join(encodings)}. "
                "Save it as UTF-8, or name its encoding with encoding=."
            )
        content = str(best)
    return content.removeprefix("\ufeff")


def from_frame(frame: pd.DataFrame, name: str, job: Job) -> pd.DataFrame:
    """Return a frame as a raw table. A named index is one of its columns."""
    named = [level for level in frame.index.names if level and level not in frame]
    table = frame.reset_index(named) if named else frame
    headers = [str(header) for header in table.columns]
    if not count_known(headers, job):
        raise no_header_error(name, headers)
    rows = pd.RangeIndex(1, len(table) + 1, name=f"{name} row")
    return table.set_axis(headers, axis="columns").set_axis(rows)


def _read_parquet(content: bytes, name: str) -> pd.DataFrame:
    import pyarrow.parquet as pq
    from pyarrow import ArrowException

    with unpacking(name, ArrowException):
        parquet = pq.ParquetFile(io.BytesIO(content))
        about = parquet.metadata
        groups = map(about.row_group, range(about.num_row_groups))
        check_bytes(sum(group.total_byte_size for group in groups), name)
        check_cells(about.num_rows, about.num_columns, name)
        return parquet.read().to_pandas()


def _read_json(text: str, name: str, job: Job) -> pd.DataFrame:
    """Read one JSON document, or one after another as in JSON Lines."""
    decoder = json.JSONDecoder(strict=False)
    documents = []
    position = 0
    try:
        while (position := _SPACE.match(text, position).end()) < len(text):  # type: ignore[union-attr]
            document, position = decoder.raw_decode(text, position)
            documents.append(document)
    except ValueError as error:
        raise ValueError(f"{name} isn't valid JSON: {error}. Correct it.") from error
    except RecursionError as error:
        raise ValueError(f"{name} is nested too deeply for a film table.") from error

    records = _records_in(documents[0] if len(documents) == 1 else documents, job)
    if not records:
        raise NoFilmTableError(f"{name} holds no films.")
    for number, record in enumerate(records, start=1):
        if not isinstance(record, dict):
            raise NoFilmTableError(
                f"Entry {number} of {name} is {str(record)[:40]!r}, not a film. "
                'Give each film as an object, like {"title": ...}.'
            )
    check_cells(len(records), len({key for record in records for key in record}), name)
    return pd.DataFrame(records, dtype=object)


def _records_in(document: Any, job: Job) -> list[Any]:
    """Return the films of a document, in any shape that pandas or a web API writes."""
    if isinstance(document, list):
        return document
    values = list(document.values())
    if {"columns", "data"} <= document.keys():
        return pd.DataFrame(document["data"], columns=document["columns"]).to_dict(
            "records"
        )
    if count_known(document, job):
        if all(isinstance(value, dict) for value in values):
            return pd.DataFrame(document, dtype=object).to_dict("records")
        if all(isinstance(value, list) for value in values):
            if len({len(value) for value in values}) == 1:
                return pd.DataFrame(document, dtype=object).to_dict("records")
    elif all(isinstance(value, dict) for value in values):
        return values
    wrapped = [
        value
        for key, value in document.items()
        if isinstance(value, list) and not count_known([key], job)
        if value and isinstance(value[0], dict) and count_known(value[0], job)
    ]
    is_wrapper = len(wrapped) == 1 and count_known(document, job) <= 2
    return wrapped[0] if is_wrapper else [document]
