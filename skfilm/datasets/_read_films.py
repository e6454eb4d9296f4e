"""Any film file in, one film table out."""

from collections.abc import Mapping
from typing import Any, Literal

import pandas as pd

from skfilm.datasets._reading._combine import combine, finish
from skfilm.datasets._reading._context import ReadContext
from skfilm.datasets._reading._films import to_films
from skfilm.datasets._reading._sources import load_tables, open_sources
from skfilm.table._gc import collector_paused


def read_films(
    path: Any,
    *,
    columns: Mapping[str, str] | None = None,
    dayfirst: bool | None = None,
    decimal: Literal[".", ","] | None = None,
    on_bad_rows: Literal["error", "skip"] = "error",
    sheet: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    r"""Read a table of films, as it was published or typed.

    Parameters
    ----------
    path : path, open file, DataFrame, or a list of them
        CSV with any usual separator, xlsx, JSON, JSON Lines or Parquet; plain,
        compressed, zipped or in a folder. Several tables are stacked, except that one
        which only adds columns, such as TMDB's credits, is joined by id.
    columns : dict, optional
        Headers, and the film columns that they hold. Several headers may feed one
        column of names. A name may carry a unit, as in ``"budget (millions)"``, and
        any other name keeps a column out of the film columns.
    dayfirst : bool, optional
        Whether 01/02/2024 is the first of February. Needed only when no date in the
        column settles it.
    decimal : {".", ","}, optional
        The decimal mark in amounts like "1.234 million". Needed only when no amount in
        the column settles it.
    on_bad_rows : {"error", "skip"}, default="error"
        What to do with a row that has more fields than the header.
    sheet : str, optional
        The one sheet to read from a workbook.
    encoding : str, optional
        The encoding of text that isn't UTF-8, UTF-16, Windows-1252 or GB18030.

    Returns
    -------
    films : DataFrame
        One row a film: the film columns that the file has, with names as lists, money
        in US dollars and runtimes in minutes, then its other columns.

    Warns
    -----
    ReadWarning
        Once, if anything was dropped or made missing, with counts and example rows.

    Raises
    ------
    ValueError
        If the file is damaged, ambiguous or too large. The message gives the remedy.

    Examples
    --------
    >>> from io import StringIO
    >>> from skfilm.datasets import read_films
    >>> slate = StringIO("Film;Genre;Budget\nNight Ferry;Drama, Crime;$1.5 million")
    >>> read_films(slate)
             title          genres     budget
    0  Night Ferry  [Drama, Crime]  1500000.0
    """
    context = ReadContext(
        columns or {}, dayfirst, decimal, on_bad_rows, sheet, encoding
    )
    films = read_film_table(path, context)
    context.warn()
    return films


def read_film_table(path: Any, context: ReadContext) -> pd.DataFrame:
    """Read films, and leave the report to the caller."""
    with collector_paused():
        tables = load_tables(open_sources(path), context)
        return finish(combine([to_films(table, context) for table in tables], context))
