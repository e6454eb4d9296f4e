"""A person's export in, their rated films out."""

from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Any, Literal

import pandas as pd

from skfilm.datasets._read_films import read_film_table
from skfilm.datasets._reading._catalogue import add_catalogue
from skfilm.datasets._reading._combine import finish, stack
from skfilm.datasets._reading._context import ReadContext
from skfilm.datasets._reading._exports import (
    OTHER_TITLE,
    RATING_COLUMNS,
    split_rated,
    to_ratings,
)
from skfilm.datasets._reading._files import File
from skfilm.datasets._reading._movielens import is_movielens, read_movielens
from skfilm.datasets._reading._sources import load_tables, open_sources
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
) -> pd.DataFrame:
    r"""Read ratings from IMDb, Letterboxd, MovieLens or a person's own list.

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
        gain its columns. Unmatched films stay, and are counted.
    scale : float, optional
        The best possible rating, for a list that doesn't show it.
    columns, dayfirst, decimal, on_bad_rows, sheet, encoding
        As in `read_films`, for `path`. `columns` may also name ``user_rating``,
        ``rated_on`` and ``user``.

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
        columns or {}, dayfirst, decimal, on_bad_rows, sheet, encoding
    )
    if catalogue is not None:
        catalogue = read_film_table(catalogue, ReadContext(notes=context.notes))
    sources = open_sources(path)
    files = _by_bare_name(sources)

    if is_movielens(files):
        entries, films = read_movielens(files, context)
        if catalogue is not None:
            films = add_catalogue(films, catalogue, context)
        ratings = entries.join(films, on="movieId").drop(columns="movieId")
        watched = ratings[:0]
    else:
        if "ratings.csv" in files and files.keys() & {"diary.csv", "watched.csv"}:
            entries = _letterboxd_entries(files, context)
        else:
            tables = load_tables(sources, context)
            entries = stack([to_ratings(table, scale, context) for table in tables])
        ratings, watched = split_rated(entries, context)
        if catalogue is not None:
            ratings = add_catalogue(ratings, catalogue, context)

    for column, dtype in (("title", "str"), ("year", "float64")):
        if column not in ratings:
            ratings[column] = pd.Series(None, ratings.index, dtype)
    ratings = finish(ratings.drop(columns=OTHER_TITLE, errors="ignore"), RATING_COLUMNS)
    if len(watched):
        remember_watched(ratings, watched)
    context.warn()
    return ratings


def _by_bare_name(sources: list[pd.DataFrame | list[File]]) -> dict[str, File]:
    """Return files by name. Of two, the shallower wins: not "deleted/diary.csv"."""
    files = [file for source in sources if isinstance(source, list) for file in source]
    return {PurePosixPath(file.name).name.lower(): file for file in reversed(files)}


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
    return entries[is_new]
