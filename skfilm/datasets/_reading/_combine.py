"""Several film tables as one: stacked, or joined by id."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skfilm.datasets._reading._context import ReadContext, file_of
from skfilm.datasets._reading._text import as_texts
from skfilm.table._names import name_key
from skfilm.table._schema import FILM_COLUMNS, IDENTITY_COLUMNS, LIST_COLUMNS

_ID_HEADERS = ("movieid", "tmdbid", "filmid", "id")
_IDENTITY = ("title", "imdb_id", "synopsis")


def combine(tables: list[pd.DataFrame], context: ReadContext) -> pd.DataFrame:
    """Stack film tables, and join those that only add to them, such as credits."""
    fullest = max(tables, key=_fullness)
    adds_only = [_only_adds(table, fullest) for table in tables]
    main = [table for table, adds in zip(tables, adds_only, strict=True) if not adds]
    extra = [table for table, adds in zip(tables, adds_only, strict=True) if adds]
    films = _drop_repeats(stack(main), context)
    for headers in dict.fromkeys(tuple(table) for table in extra):
        alike = [table for table in extra if tuple(table) == headers]
        films = _join(films, stack(alike), file_of(alike[0]), context)
    return films


def stack(tables: list[pd.DataFrame]) -> pd.DataFrame:
    """Put tables one under another, each row still labelled with its place."""
    if len(tables) == 1:
        return tables[0]
    return pd.concat(tables, keys=[table.index.name for table in tables])


def finish(films: pd.DataFrame, first: tuple[str, ...] = ()) -> pd.DataFrame:
    """Order the columns, number the rows, and fill the gaps that combining left."""
    known = [column for column in (*first, *FILM_COLUMNS) if column in films]
    films = films[list(dict.fromkeys([*known, *films]))].reset_index(drop=True)
    for column in films.columns.intersection(LIST_COLUMNS):
        if films[column].hasnans:
            names = [c if isinstance(c, list) else [] for c in films[column].tolist()]
            films[column] = pd.Series(names, dtype=object)
    for column in films.columns.intersection(["year", "votes"]):
        if films[column].lt(2**53).all():
            films[column] = films[column].astype("int64")
    return films


def _fullness(table: pd.DataFrame) -> tuple[bool, int]:
    """Rank tables as the list of films, which credits and bare ids are not."""
    return "title" in table and "crew" not in table, len(_facts_in(table))


def _facts_in(table: pd.DataFrame) -> set[str]:
    return set(table).intersection(FILM_COLUMNS).difference(IDENTITY_COLUMNS)


def _only_adds(table: pd.DataFrame, fullest: pd.DataFrame) -> bool:
    """Tell whether a table says more of another's films, and lists no others."""
    facts = _facts_in(table)
    if facts == _facts_in(fullest):
        return False
    has_crew = "crew" in map(name_key, table)
    is_credits = has_crew and facts <= {"cast", "directors", "writers"}
    has_id = "imdb_id" in table or bool(_own_id(table))
    adds_facts = bool(facts) and facts.isdisjoint(_facts_in(fullest))
    return is_credits or (has_id and adds_facts)


def _join(
    films: pd.DataFrame, extra: pd.DataFrame, name: str, context: ReadContext
) -> pd.DataFrame:
    if "imdb_id" in films and "imdb_id" in extra:
        left, right = "imdb_id", "imdb_id"
    else:
        left, right = _own_id(films), _own_id(extra)
        if not (left and right):
            raise ValueError(
                f"{name} shares no id column with the films, so it can't be joined. "
                "Give both tables an 'id' or an 'imdb_id'."
            )
    ids, extra_ids = as_texts(films[left]), as_texts(extra[right])
    is_used = extra_ids.isin(set(ids) - {""}) & ~extra_ids.duplicated()
    context.report(
        extra_ids[~is_used], f"Rows of {name} with an unknown or repeated id, left out"
    )
    context.report(ids[~ids.isin(extra_ids[is_used])], f"Films with no row in {name}")
    added = extra[is_used].drop(columns=right).set_axis(extra_ids[is_used])
    added = added.reindex(ids).set_axis(films.index)
    if "title" in films and "title" in added:
        agree = (films["title"] == added["title"])[added["title"].notna()]
        if left != "imdb_id" and agree.mean() < 0.5:
            raise ValueError(
                f"{right!r} in {name} and {left!r} in the films give different titles, "
                "so they aren't the same id. Give both tables an 'imdb_id'."
            )
    return films.assign(
        **{c: films[c].fillna(added[c]) if c in films else added[c] for c in added}
    )


def _own_id(table: pd.DataFrame) -> str:
    headers = {name_key(header): header for header in table}
    return next((headers[key] for key in _ID_HEADERS if key in headers), "")


def _drop_repeats(films: pd.DataFrame, context: ReadContext) -> pd.DataFrame:
    """Drop rows that repeat another exactly, and report other repeats of a film."""
    names = [column for column in films if column in _IDENTITY]
    if not names or films[names[0]].is_unique:
        return films
    may_repeat = films[names[0]].duplicated(keep=False)
    # Nameless rows may just be alike.
    may_repeat &= films[names].notna().any(axis="columns")
    rows = films[may_repeat.to_numpy()]
    is_exact = _are_repeats(rows)
    is_again = _are_repeats(rows.filter(FILM_COLUMNS))
    if "imdb_id" in rows:
        is_again |= (rows["imdb_id"].duplicated() & rows["imdb_id"].notna()).to_numpy()
    shown = rows[names[0]]
    context.report(shown[is_exact], "Exact repeats of an earlier row, dropped")
    what = "Repeats of an IMDb id or a whole film, in rows that differ, kept"
    context.report(shown[is_again & ~is_exact], what)
    is_dropped = may_repeat.to_numpy(copy=True)
    is_dropped[may_repeat.to_numpy()] = is_exact
    return films[~is_dropped] if is_exact.any() else films


def _are_repeats(rows: pd.DataFrame) -> NDArray[np.bool_]:
    texts = pd.Series(map(repr, rows.to_numpy(object).tolist()), dtype=object)
    return texts.duplicated().to_numpy(copy=True)
