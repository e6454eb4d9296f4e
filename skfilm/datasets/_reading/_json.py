"""JSON and JSON Lines."""

import json
import re
from typing import Any

import pandas as pd

from skfilm.datasets._reading._context import ReadContext
from skfilm.datasets._reading._files import check_cells
from skfilm.datasets._reading._headers import known_in, read_header
from skfilm.datasets._reading._layout import NoFilmTableError
from skfilm.datasets._reading._series import NOT_A_FILM
from skfilm.table._schema import LIST_COLUMNS

_START = re.compile(rb"\s*+(\{|\[\s*+[\[{\]])")
_NAME = re.compile(r"\.(nd)?jsonl?(\.\w+)?$", re.IGNORECASE)
_NOT_SPACE = re.compile(r"\S")


def is_json(content: bytes, name: str) -> bool:
    """Tell whether a file is JSON, or is meant to be."""
    return bool(_START.match(content) or _NAME.search(name))


def read_json(text: str, name: str, context: ReadContext) -> pd.DataFrame:
    """Read one JSON document, or one after another as in JSON Lines."""
    decoder = json.JSONDecoder(strict=False)
    documents = []
    end = 0
    try:
        while start := _NOT_SPACE.search(text, end):
            document, end = decoder.raw_decode(text, start.start())
            documents.append(document)
    except ValueError as error:
        raise ValueError(f"{name} isn't valid JSON. Correct this: {error}.") from error
    except RecursionError as error:
        raise ValueError(f"{name} is nested too deeply for a film table.") from error

    is_one = len(documents) == 1 and isinstance(documents[0], list | dict)
    records = _records_in(documents[0] if is_one else documents, context)
    if not records:
        raise NoFilmTableError(f"{name} is empty. Save or download it again.")
    for number, record in enumerate(records, start=1):
        if not isinstance(record, dict):
            raise NoFilmTableError(
                f"Entry {number} of {name} is {str(record)[:40]!r}, not a film. "
                'Give each film as an object, like {"title": ...}.'
            )
    return _as_frame(records, name)


def unnest(table: pd.DataFrame, name: str, context: ReadContext) -> pd.DataFrame:
    """Open objects that hold film columns, as "movie.ids.imdb" and "credits.cast"."""
    parts = [_opened(cells, name, context) for _, cells in table.items()]
    is_flat = all(isinstance(part, pd.Series) for part in parts)
    return table if is_flat else pd.concat(parts, axis="columns")


def _opened(
    cells: pd.Series, name: str, context: ReadContext
) -> pd.Series | pd.DataFrame:
    header = str(cells.name)
    if cells.dtype != object or header.count(".") > 1 or _holds_names(header, context):
        return cells
    if not any(isinstance(cell, dict) for cell in cells.tolist()):
        return cells
    records = [cell if isinstance(cell, dict) else {} for cell in cells.tolist()]
    inner = _as_frame(records, name).set_axis(cells.index).add_prefix(f"{header}.")
    inner = unnest(inner, name, context)
    return inner if known_in(inner.columns, context) else cells


def _holds_names(header: str, context: ReadContext) -> bool:
    meaning = read_header(header, context)
    return meaning is not None and meaning[0] in (*LIST_COLUMNS, "collection", "crew")


def _as_frame(records: list[dict[str, Any]], name: str) -> pd.DataFrame:
    check_cells(len(records), len({key for record in records for key in record}), name)
    return pd.DataFrame(records, range(len(records)), dtype=object)


def _records_in(
    document: list[Any] | dict[str, Any], context: ReadContext
) -> list[Any]:
    """Return a document's films, in any shape that pandas or a web API writes."""
    if isinstance(document, list):
        return document
    headers, rows = document.get("columns"), document.get("data")
    if isinstance(headers, list) and isinstance(rows, list):
        return [
            dict(zip(map(str, headers), row, strict=True))
            if isinstance(row, list) and len(row) == len(headers)
            else row
            for row in rows
        ]

    if all(isinstance(value, dict) for value in document.values()):
        is_by_column = known_in(document, context)
        return _transpose(document) if is_by_column else list(document.values())
    lists = {key: value for key, value in document.items() if isinstance(value, list)}
    tables = {
        key: records
        for key, records in lists.items()
        if records and isinstance(records[0], dict) and not _holds_names(key, context)
    }
    # As in {"page": 1, "results": [...]}, but not a film with its list of keywords.
    n_known = len(known_in(document.keys() - tables.keys(), context))
    wrapped = [
        {"type": key} | record
        if NOT_A_FILM.search(key) and isinstance(record, dict)
        else record
        for key, records in tables.items()
        if len(known_in(records[0], context)) > n_known
        for record in records
    ]
    if wrapped:
        return wrapped
    if len(lists) == len(document):
        return _transpose({key: dict(enumerate(cells)) for key, cells in lists.items()})
    return [document]


def _transpose(columns: dict[str, dict[Any, Any]]) -> list[dict[str, Any]]:
    records: dict[Any, dict[str, Any]] = {}
    for header, cells in columns.items():
        for row, cell in cells.items():
            records.setdefault(row, {})[header] = cell
    return list(records.values())
