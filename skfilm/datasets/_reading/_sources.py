"""Which raw tables to read from the sources that the user gave."""

from pathlib import PurePosixPath
from typing import Any

import pandas as pd

from skfilm.datasets._reading._columns import choose_columns
from skfilm.datasets._reading._context import ReadContext, file_of
from skfilm.datasets._reading._files import File, list_files
from skfilm.datasets._reading._formats import from_frame, read_tables
from skfilm.datasets._reading._header_names import HEADERS
from skfilm.datasets._reading._layout import NoFilmTableError
from skfilm.table._names import name_key
from skfilm.table._validation import as_frame, is_polars


def open_sources(path: Any) -> list[pd.DataFrame | list[File]]:
    """Return each of the user's sources as a frame, or as the files that it holds."""
    sources = list(path) if isinstance(path, list | tuple) else [path]
    if not sources:
        raise ValueError("The list of files is empty. Give at least one.")
    sources = [as_frame(source) if is_polars(source) else source for source in sources]
    return [s if isinstance(s, pd.DataFrame) else list_files(s) for s in sources]


def top_files(sources: list[pd.DataFrame | list[File]]) -> dict[str, File]:
    """Return the shallowest files by name: not Letterboxd's "lists/movies.csv"."""
    files = [file for source in sources if isinstance(source, list) for file in source]
    depth = min((file.name.count("/") for file in files), default=0)
    return {
        PurePosixPath(file.name).name.lower(): file
        for file in reversed(files)
        if file.name.count("/") == depth
    }


def load_tables(
    sources: list[pd.DataFrame | list[File]], context: ReadContext
) -> list[pd.DataFrame]:
    """Return the raw tables to read from each source."""
    tables = []
    for source in sources:
        if isinstance(source, pd.DataFrame):
            tables.append(from_frame(source, "frame", context))
        else:
            tables += _main_tables(_read_each(source, context), context)

    headers = {name_key(header): header for table in tables for header in table}
    if absent := [
        given for given in context.columns if name_key(str(given)) not in headers
    ]:
        raise ValueError(
            f"columns= names {absent}, but the headers are {list(headers.values())}."
        )
    return tables


def _read_each(files: list[File], context: ReadContext) -> list[pd.DataFrame]:
    tables, refusals = [], []
    for file in files:
        try:
            tables += read_tables(file, context)
        except NoFilmTableError as refusal:
            refusals.append(refusal)
            context.notes.append(f"{file.name} has no film headers, and was left out")
    if not tables:
        raise refusals[0]
    return tables


def _main_tables(
    tables: list[pd.DataFrame], context: ReadContext
) -> list[pd.DataFrame]:
    """Of a workbook's or archive's tables, keep the fullest, its like, and credits."""
    if len(tables) == 1:
        return tables
    quiet = ReadContext(columns=context.columns, currency=context.currency)
    columns = [set(choose_columns(table, HEADERS, quiet)) for table in tables]
    fullest = max(columns, key=lambda own: ("crew" not in own, len(own)))
    kept = []
    for table, own in zip(tables, columns, strict=True):
        if own == fullest or "crew" in own:
            kept.append(table)
        else:
            context.notes.append(
                f"{file_of(table)} has other columns than the fullest table, and was "
                "left out. To read it, give its own path, or its name as sheet="
            )
    if len(kept) > 1:
        context.notes.append(f"Read together: {', '.join(map(file_of, kept))}")
    return kept
