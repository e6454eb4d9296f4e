"""From one raw table to a person's ratings: IMDb's, Letterboxd's or their own."""

import pandas as pd

from skfilm.datasets._reading._columns import Sources, choose_columns
from skfilm.datasets._reading._context import ReadContext, file_of
from skfilm.datasets._reading._dates import parse_dates
from skfilm.datasets._reading._decoration import without_markup
from skfilm.datasets._reading._films import parse_films
from skfilm.datasets._reading._numbers import parse_ratings
from skfilm.datasets._reading._own_columns import infer_type
from skfilm.datasets._reading._series import drop_series
from skfilm.datasets._reading._text import as_texts
from skfilm.datasets._reading._units import best_rating
from skfilm.table._names import name_key
from skfilm.table._schema import FILM_COLUMNS, IDENTITY_COLUMNS

RATING_COLUMNS = ("title", "year", "user_rating", "rated_on", "user")
# A second chance of a match in a catalogue that has no ids.
ORIGINAL_TITLE = "(original title)"
# What tells two films of one name and year apart.
FILM_ADDRESS = "(address)"

_PLAIN_RATING = {"rating", "score", "nota", "puntuacion", "评分", "평점"}
# Ours, and FilmAffinity's.
_OUT_OF_TEN = {"userrating", "notausuario"}


def to_ratings(
    table: pd.DataFrame, scale: float | None, context: ReadContext
) -> pd.DataFrame:
    """Return a raw table's entries. One that has no rating has a blank one."""
    table = drop_series(table, context)
    sources = choose_columns(table, [*FILM_COLUMNS, *RATING_COLUMNS], context)
    _read_as_personal(sources, table)
    entries = parse_films(table, sources, context)
    if "title" not in entries and "imdb_id" not in entries:
        raise ValueError(
            f"{file_of(table)} names no films: it has no title or IMDb id among "
            f"{list(table)}. For MovieLens, give the whole folder or zip."
        )
    if "user_rating" not in sources and "watched" not in file_of(table).lower():
        raise no_ratings_error(file_of(table), context)

    entries = entries.assign(user_rating=float("nan"), rated_on=pd.NaT)
    entries["rated_on"] = entries["rated_on"].astype("datetime64[us]")
    for position, meaning in sources.get("user_rating", []):
        texts = as_texts(table.iloc[:, position])
        best = scale or best_rating(meaning.unit)
        entries["user_rating"] = parse_ratings(
            texts, best or 10, context, zero_is_missing=False
        )
        if not best and name_key(str(texts.name)) not in _OUT_OF_TEN:
            _check_scale(texts)
    for position, meaning in sources.get("rated_on", []):
        texts = as_texts(table.iloc[:, position])
        entries["rated_on"], _ = parse_dates(texts, meaning.unit, context)
    for position, _ in sources.get("user", []):
        entries["user"] = infer_type(table.iloc[:, position])
    keys = list(map(name_key, table.columns))
    if "originaltitle" in keys:
        texts = as_texts(table.iloc[:, keys.index("originaltitle")])
        entries[ORIGINAL_TITLE] = without_markup(texts)
    # In a diary, the address is that of an entry.
    if "letterboxduri" in keys and {"rewatch", "watcheddate"}.isdisjoint(keys):
        entries[FILM_ADDRESS] = as_texts(table.iloc[:, keys.index("letterboxduri")])
    return entries


def split_rated(
    entries: pd.DataFrame, context: ReadContext
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return each film's latest rating, and the films watched but never rated."""
    is_named = entries.filter(IDENTITY_COLUMNS).notna().any(axis="columns")
    context.report(
        entries["user_rating"][~is_named], "Ratings that name no film, left out"
    )
    entries = entries[is_named]
    is_rated = entries["user_rating"].notna().to_numpy()
    if not is_rated.any():
        raise no_ratings_error("The file", context)
    film = entries.filter(["user", "imdb_id", "title", "year"]).reset_index(drop=True)
    if "imdb_id" in film:  # A title changes with the language of an export.
        by_name = film.columns.intersection(["title", "year"])
        film[by_name] = film[by_name].where(film["imdb_id"].isna())
    if FILM_ADDRESS in entries and entries[FILM_ADDRESS].notna().all():
        film[FILM_ADDRESS] = entries[FILM_ADDRESS].to_numpy()
    order = pd.DataFrame({"rated": is_rated, "on": entries["rated_on"].to_numpy()})
    in_order = order.sort_values(["rated", "on"], na_position="first").index
    is_last = ~film.loc[in_order].duplicated(keep="last").sort_index().to_numpy()

    names = names_of(entries)
    context.report(names[is_rated & ~is_last], "Earlier ratings of a film, left out")
    context.report(names[~is_rated & is_last], "Films with no rating, left out")
    # An entry in a diary has a date. One in a watchlist has none.
    was_watched = ~is_rated & is_last & entries["rated_on"].notna().to_numpy()
    return entries[is_rated & is_last], entries[was_watched]


def no_ratings_error(name: str, context: ReadContext) -> ValueError:
    """Return the error for a file that is not what `read_ratings` takes."""
    return ValueError(
        f"{name} holds no ratings of films by its owner. If it is a watchlist or a "
        "catalogue, load it with read_films. If a column does hold them, name it: "
        "columns={'Header': 'user_rating'}."
        + "".join(f"\n- {note}" for note in context.notes)
    )


def names_of(entries: pd.DataFrame) -> pd.Series:
    """Return what to call each entry in a report."""
    return entries["title" if "title" in entries else "imdb_id"]


def _read_as_personal(sources: Sources, table: pd.DataFrame) -> None:
    """In a person's list, a plain "Rating" is theirs, and "Date" is its date."""

    def header_of(column: str) -> str:
        for position, meaning in sources.get(column, []):
            return name_key(table.columns[position].removesuffix(meaning.unit))
        return ""

    is_own_list = sources.keys().isdisjoint(["user_rating", "votes", "revenue"])
    if is_own_list and header_of("rating") in _PLAIN_RATING:
        sources["user_rating"] = sources.pop("rating")
    if header_of("release_date") in ("date", "fecha"):
        sources.setdefault("rated_on", sources.pop("release_date"))


def _check_scale(texts: pd.Series) -> None:
    bare = texts[texts.str.fullmatch(r"[\d.,]+")]
    numbers = pd.to_numeric(bare.str.replace(",", "."), errors="coerce")
    if numbers.max() <= 5 or numbers.median() > 10:
        raise ValueError(
            f"Column {texts.name!r} runs from {numbers.min():g} to {numbers.max():g}, "
            "and doesn't say out of what. Pass the best possible rating, as scale=5, "
            "scale=10 or scale=100."
        )
