"""JSON and JSON Lines."""

import json
import re
from typing import Any

import pandas as pd

from skfilm.datasets._reading._context import ReadContext
from skfilm.datasets._reading._files import check_cells
from skfilm.datasets._reading._headers import known_in
from skfilm.datasets._reading._layout import NoFilmTableError

_START = re.compile(r"\s*+(\{|\[\s*+[\[{\]])")
_NAME = re.compile(r"\.(nd)?jsonl?(\.\w+)?$", re.IGNORECASE)
_NOT_SPACE = re.compile(r"\S")


def is_json(text: str, name: str) -> bool:
    """Tell whether a file is JSON, or is meant to be."""
    return bool(_START.match(text) or _NAME.search(name))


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
    check_cells(len(records), len({key for record in records for key in record}), name)
    return pd.DataFrame(records, dtype=object)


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

    known = known_in(document, context)
    if all(isinstance(value, dict) for value in document.values()):
        return _transpose(document) if known else list(document.values())
    lists = {key: value for key, value in document.items() if isinstance(value, list)}
    # As in {"page": 1, "results": [...]}, but not a film with its list of keywords.
    wrapped = [
        value
        for key, value in lists.items()
        if value and isinstance(value[0], dict) and not known_in([key], context)
        if len(known_in(value[0], context)) > len(known)
    ]
    if wrapped:
        return [record for records in wrapped for record in records]
    if len(lists) == len(document):
        return _transpose({key: dict(enumerate(cells)) for key, cells in lists.items()})
    return [document]


def _transpose(columns: dict[str, dict[Any, Any]]) -> list[dict[str, Any]]:
    records: dict[Any, dict[str, Any]] = {}
    for header, cells in columns.items():
        for row, cell in cells.items():
            records.setdefault(row, {})[header] = cell
    return list(records.values())
