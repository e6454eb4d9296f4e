"""MovieLens: many people's ratings in one file, and their films in others."""

import io

import pandas as pd

from skfilm.datasets._reading._context import ReadContext
from skfilm.datasets._reading._exports import OTHER_TITLE
from skfilm.datasets._reading._files import File, unpacking
from skfilm.datasets._reading._films import to_films
from skfilm.datasets._reading._formats import decode, read_tables

_RATING_TYPES = {"user": "int64", "movieId": "int64", "stars": float, "time": "int64"}


def is_movielens(files: dict[str, File]) -> bool:
    """Tell whether these files, by their bare names, are a MovieLens data set."""
    return any({f"ratings.{x}", f"movies.{x}"} <= files.keys() for x in ("csv", "dat"))


def read_movielens(
    files: dict[str, File], context: ReadContext
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the ratings, and the rated films by the ``movieId`` in them."""
    if "ratings.csv" in files:
        ratings_file, movies_file = files["ratings.csv"], files["movies.csv"]
    else:
        ratings_file = _as_csv(
            files["ratings.dat"], "userId::movieId::rating::time", context
        )
        movies_file = _as_csv(files["movies.dat"], "movieId::title::genres", context)

    films = _by_id(movies_file, "title", context)
    # As in "Seven (a.k.a. Se7en)".
    films[OTHER_TITLE] = films["title"].str.replace(r" \(.*\)$", "", regex=True)
    if "links.csv" in files:
        films = films.join(_by_id(files["links.csv"], "imdb_id", context)["imdb_id"])

    # Tens of millions of machine-written rows: too many to look at cell by cell.
    content = ratings_file.read()
    stream = io.BytesIO(content) if isinstance(content, bytes) else io.StringIO(content)
    with unpacking(ratings_file.name, ValueError):
        ratings = pd.read_csv(
            stream, header=0, names=list(_RATING_TYPES), dtype=_RATING_TYPES
        )
    if not ratings["stars"].between(0, 5).all():
        raise ValueError(
            f"{ratings_file.name} isn't MovieLens's, whose ratings are up to 5. "
            "To read it by its headers, give its own path."
        )
    ratings["user_rating"] = 2 * ratings.pop("stars")
    ratings["rated_on"] = pd.to_datetime(ratings.pop("time"), unit="s").dt.as_unit("us")
    ratings.index = pd.RangeIndex(2, len(ratings) + 2, name=f"{ratings_file.name} line")
    is_listed = ratings["movieId"].isin(films.index)
    context.report(
        ratings["movieId"][~is_listed], "Ratings of an unlisted film, left out"
    )
    return ratings[is_listed], films[films.index.isin(ratings["movieId"])]


def _by_id(file: File, column: str, context: ReadContext) -> pd.DataFrame:
    films = to_films(read_tables(file, context)[0], context)
    if not {"movieId", column} <= set(films) or not films["movieId"].is_unique:
        raise ValueError(
            f"{file.name} isn't MovieLens's, which has one row for each movieId. To "
            "read the ratings beside it, give their own path."
        )
    return films.set_index("movieId")


def _as_csv(file: File, header: str, context: ReadContext) -> File:
    """Rewrite an older edition's file, whose fields are joined by "::"."""
    text = f"{header}\n{decode(file.read(), file.name, context)}".replace('"', '""')
    lines = (
        line.rstrip("\r").replace("::", '","') for line in text.split("\n") if line
    )
    return File(file.name, lambda: "\n".join(f'"{line}"' for line in lines))
