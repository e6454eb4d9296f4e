"""A person's export in, their rated films out."""

from collections.abc import Mapping
from typing import Any, Literal

import pandas as pd

from skfilm.datasets._read_films import read_catalogue
from skfilm.datasets._reading._catalogue import add_catalogue
from skfilm.datasets._reading._combine import finish, stack
from skfilm.datasets._reading._context import ReadContext
from skfilm.datasets._reading._exports import (
    FILM_ADDRESS,
    ORIGINAL_TITLE,
    RATING_COLUMNS,
    split_rated,
    to_ratings,
)
from skfilm.datasets._reading._files import File
from skfilm.datasets._reading._movielens import (
    join_films,
    movielens_edition,
    read_movielens,
)
from skfilm.datasets._reading._sources import load_tables, open_sources, top_files
from skfilm.table._matching import remember_watched

_LETTERBOXD_FILES = ("ratings.csv", "diary.csv", "watched.csv")


def read_ratings(
    path: Any,
    catalogue: Any = None,
    *,
    scale: float | None = None,
    columns: Mapping[str, str] | None = None,
    dayfirst: bool | None = None,
    decimal: Literal[".", ","] | None = None,
    on_bad_rows: Literal["error", "skip"] = "error",
    sheet: str | None = None,
    encoding: str | None = None,
    currency: str = "USD",
) -> pd.DataFrame:
    r"""Read ratings from IMDb, Letterboxd, TMDB, Trakt, MovieLens or one's own list.

    Series, episodes and entries with no rating are left out, and a film that was rated
    twice keeps its latest rating. Films that were watched but not rated travel in the
    result's ``attrs``, so that ``recommend(..., seen=ratings)`` leaves them out too.

    Parameters
    ----------
    path : path, open file, DataFrame, or a list of them
        An export, in any format that `read_films` takes; Letterboxd's zip or folder; or
        MovieLens's.
    catalogue : DataFrame or path, optional
        A film table. Films are matched to it by IMDb id, else by title and year, and
        gain its columns. Unmatched films stay, and are listed.
    scale : float, optional
        The best possible rating, for a list that doesn't show it.
    columns, dayfirst, decimal, on_bad_rows, sheet, encoding
        As in `read_films`, for `path`. `columns` may also name ``user_rating``,
        ``rated_on`` and ``user``.
    currency : str, default="USD"
        As in `read_films`, for `path` and `catalogue`.

    Returns
    -------
    ratings : DataFrame
        ``title``, ``year``, ``user_rating`` (0 to 10), ``rated_on``, ``user`` if the
        file has several, and the film columns of the file and the catalogue.

    Warns
    -----
    ReadWarning
        Once, if anything was left out or not matched, with counts and example rows.

    Raises
    ------
    ValueError
        If the file holds no ratings, as a watchlist doesn't, or can't be read.

    Examples
    --------
    >>> from io import StringIO
    >>> from skfilm.datasets import read_ratings
    >>> export = StringIO(
    ...     "Date,Name,Year,Letterboxd URI,Rating\n2024-03-01,Night Ferry,1999,,3.5"
    ... )
    >>> read_ratings(export)
             title  year  user_rating   rated_on
    0  Night Ferry  1999          7.0 2024-03-01
    """
    if scale is not None and not scale > 0:
        raise ValueError(
            f"scale is the best possible rating, such as 5, not {scale!r}."
        )
    context = ReadContext(
        columns or {}, dayfirst, decimal, on_bad_rows, sheet, encoding, currency
    )
    if catalogue is not None:
        catalogue = read_catalogue(catalogue, context)
    sources = open_sources(path)
    files = top_files(sources)

    if edition := movielens_edition(files):
        entries, films = read_movielens(files, edition, context)
        if catalogue is not None:
            films = add_catalogue(films, catalogue, RATING_COLUMNS, context)
        ratings = join_films(entries, films.drop(columns=ORIGINAL_TITLE))
        watched = ratings[:0]
    else:
        if "ratings.csv" in files and files.keys() & {"diary.csv", "watched.csv"}:
            entries = _letterboxd_entries(files, context)
        else:
            tables = load_tables(sources, context)
            entries = stack([to_ratings(table, scale, context) for table in tables])
        ratings, watched = split_rated(entries, context)
        if catalogue is not None:
            ratings = add_catalogue(ratings, catalogue, RATING_COLUMNS, context)

    for column, dtype in (("title", "str"), ("year", "float64")):
        if column not in ratings:
            ratings[column] = pd.Series(None, ratings.index, dtype)
    ratings = ratings.drop(columns=[ORIGINAL_TITLE, FILM_ADDRESS], errors="ignore")
    ratings = finish(ratings, RATING_COLUMNS)
    if len(watched):
        remember_watched(ratings, watched)
    context.warn()
    return ratings


def _letterboxd_entries(files: dict[str, File], context: ReadContext) -> pd.DataFrame:
    """Return the entries of Letterboxd's download."""
    wanted = [[files[name]] for name in _LETTERBOXD_FILES if name in files]
    parts = [
        to_ratings(table, None, context) for table in load_tables([*wanted], context)
    ]
    entries = stack(parts)
    # ratings.csv holds today's ratings, so the others only add films that it lacks.
    films = pd.MultiIndex.from_frame(entries.filter(["title", "year"]))
    is_new = ~films.isin(films[: len(parts[0])])
    is_new[: len(parts[0])] = True
    # A diary's addresses aren't those of films, so the others go by title and year.
    entries[FILM_ADDRESS] = entries.get(FILM_ADDRESS, "")
    entries.iloc[len(parts[0]) :, entries.columns.get_loc(FILM_ADDRESS)] = ""
    return entries[is_new]
