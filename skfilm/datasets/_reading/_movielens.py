"""MovieLens: many people's ratings in one file, and their films in others."""

import io
from dataclasses import replace
from itertools import compress
from typing import Any

import pandas as pd

from skfilm.datasets._reading._context import ReadContext
from skfilm.datasets._reading._exports import ORIGINAL_TITLE
from skfilm.datasets._reading._files import File, unpacking
from skfilm.datasets._reading._films import to_films
from skfilm.datasets._reading._formats import as_utf8, from_frame, read_tables

# Each edition's file of ratings, its file of films, and how the ratings are laid out.
_EDITIONS: dict[str, tuple[str, dict[str, Any]]] = {
    "ratings.csv": ("movies.csv", {"header": 0}),
    "ratings.dat": ("movies.dat", {"sep": ":", "usecols": [0, 2, 4, 6]}),
    "u.data": ("u.item", {"sep": "\t"}),
}
_RATING_TYPES = {"user": "int64", "movieId": "int64", "stars": float, "time": "int64"}
# The last fields of u.item, as the 100K edition's README lists them.
_GENRE_FLAGS = (
    "unknown Action Adventure Animation Children's Comedy Crime Documentary Drama "
    "Fantasy Film-Noir Horror Musical Mystery Romance Sci-Fi Thriller War Western"
)
# Past this, a film's texts are shared among its ratings: copies would take gigabytes.
_MANY_RATINGS = 1_000_000


def movielens_edition(files: dict[str, File]) -> str | None:
    """Return the name of the ratings' file, if these files are a MovieLens data set."""
    return next((r for r, (m, _) in _EDITIONS.items() if {r, m} <= files.keys()), None)


def read_movielens(
    files: dict[str, File], edition: str, context: ReadContext
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the ratings, and the rated films by the ``movieId`` in them."""
    movies, layout = _EDITIONS[edition]
    films = _by_id(files[movies], "title", context)
    # As in "Seven (a.k.a. Se7en)".
    films[ORIGINAL_TITLE] = films["title"].str.replace(r" \(.*\)$", "", regex=True)
    if "links.csv" in files:
        films = films.join(_by_id(files["links.csv"], "imdb_id", context)["imdb_id"])

    # Tens of millions of machine-written rows: too many to look at cell by cell.
    name, content = files[edition].name, files[edition].read()
    stream = io.BytesIO(content) if isinstance(content, bytes) else io.StringIO(content)
    with unpacking(name):
        ratings = pd.read_csv(
            stream, names=list(_RATING_TYPES), dtype=_RATING_TYPES, **layout
        )
    if not ratings["stars"].between(0, 5).all():
        raise ValueError(
            f"{name} isn't MovieLens's, whose ratings are up to 5. "
            "To read it by its headers, give its own path."
        )
    ratings["user_rating"] = 2 * ratings.pop("stars")
    ratings["rated_on"] = pd.to_datetime(ratings.pop("time"), unit="s").dt.as_unit("us")
    ratings.index = pd.RangeIndex(1, len(ratings) + 1, name=f"{name} row")
    is_listed = ratings["movieId"].isin(films.index)
    what = "Ratings of an unlisted film, left out"
    context.report(ratings["movieId"][~is_listed], what)
    return ratings[is_listed], films[films.index.isin(ratings["movieId"])]


def join_films(ratings: pd.DataFrame, films: pd.DataFrame) -> pd.DataFrame:
    """Return each rating with its film's columns."""
    if len(ratings) > _MANY_RATINGS:
        films = films.astype(dict.fromkeys(films.select_dtypes("str"), object))
    return ratings.join(films, on="movieId").drop(columns="movieId")


def _by_id(file: File, column: str, context: ReadContext) -> pd.DataFrame:
    if file.name.lower().endswith(".csv"):
        table = read_tables(file, context)[0]
    else:
        if file.name.lower().endswith("u.item"):
            context = replace(context, encoding=context.encoding or "latin-1")
        lines = as_utf8(file.read(), file.name, context).decode().strip().split("\n")
        with unpacking(file.name):
            rows = pd.DataFrame(
                map(_fields, lines), None, ["movieId", "title", "genres"]
            )
        table = from_frame(rows, file.name, context)
    films = to_films(table, context)
    if not {"movieId", column} <= set(films) or not films["movieId"].is_unique:
        raise ValueError(
            f"{file.name} isn't MovieLens's, which has one row for each movieId. To "
            "read the ratings beside it, give their own path."
        )
    return films.set_index("movieId")


def _fields(line: str) -> list[str]:
    """Return the id, title and genres in a line of movies.dat or u.item."""
    if "::" in line:
        return line.split("::")
    fields, genres = line.strip().split("|"), _GENRE_FLAGS.split()
    flags = map(int, fields[-len(genres) :])
    return [*fields[:2], "|".join(compress(genres, flags))]
