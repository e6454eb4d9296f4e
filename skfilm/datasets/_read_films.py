"""Any film file in, one film table out."""

from collections.abc import Mapping
from typing import Any, Literal

import pandas as pd

from skfilm.datasets._reading._catalogue import add_catalogue
from skfilm.datasets._reading._combine import combine, finish
from skfilm.datasets._reading._context import ReadContext
from skfilm.datasets._reading._films import to_films
from skfilm.datasets._reading._sources import load_tables, open_sources, top_files
from skfilm.table._gc import collector_paused
from skfilm.table._schema import FILM_COLUMNS, LIST_COLUMNS


def read_films(
    path: Any,
    currency: str = "USD",
    catalogue: Any = None,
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
    currency : str, default="USD"
        The ISO 4217 code of the currency to keep. A bare number is taken to be in it,
        and an amount in any other is missing: nothing is converted.
    catalogue : DataFrame or path, optional
        A film table that fills in a watchlist. Films are matched to it by IMDb id, else
        by title and year, and gain its names and whatever else they lack. Unmatched
        films stay, and are listed in the warning.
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
        What to do with a row that has more fields than the header, or an open quote.
    sheet : str, optional
        The one sheet to read from a workbook.
    encoding : str, optional
        The encoding of text. Without it, UTF-8, UTF-16, and Windows's encodings for
        Western languages, Chinese, Korean, Japanese and Russian are detected.

    Returns
    -------
    films : DataFrame
        One row a film: the film columns that the file has, with names as lists, money
        in `currency` and runtimes in minutes, then its other columns.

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
        columns or {}, dayfirst, decimal, on_bad_rows, sheet, encoding, currency
    )
    films = _read_table(path, context)
    if catalogue is not None:
        own = set(FILM_COLUMNS).difference(LIST_COLUMNS)
        films = add_catalogue(films, read_catalogue(catalogue, context), own, context)
    context.warn()
    return finish(films)


def read_catalogue(path: Any, context: ReadContext) -> pd.DataFrame:
    """Read a catalogue, for which only the currency among a read's options is meant."""
    plain = ReadContext(currency=context.currency, notes=context.notes)
    return finish(_read_table(path, plain))


@collector_paused()
def _read_table(path: Any, context: ReadContext) -> pd.DataFrame:
    sources = open_sources(path)
    files = top_files(sources)
    if len(sources) == 1 and {"watchlist.csv", "ratings.csv"} <= files.keys():
        sources = [[files["watchlist.csv"]]]  # Of Letterboxd's whole download.
    tables = load_tables(sources, context)
    return combine([to_films(table, context) for table in tables], context)
