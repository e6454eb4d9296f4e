"""From one raw table to a film table."""

import re
from collections.abc import Callable
from typing import Any

import pandas as pd

from skfilm.datasets._reading import _text
from skfilm.datasets._reading._columns import Sources, choose_columns, find_column
from skfilm.datasets._reading._context import ReadContext
from skfilm.datasets._reading._dates import parse_dates, parse_years
from skfilm.datasets._reading._headers import override_of
from skfilm.datasets._reading._lists import parse_crew, parse_names
from skfilm.datasets._reading._numbers import (
    parse_money,
    parse_public_ratings,
    parse_runtimes,
    parse_votes,
)
from skfilm.datasets._reading._text import as_texts
from skfilm.datasets._reading._units import amount_unit
from skfilm.table._cells import parse_list
from skfilm.table._names import name_key
from skfilm.table._schema import FILM_COLUMNS, LIST_COLUMNS

_PARSERS: dict[str, Callable[[pd.Series, ReadContext], pd.Series]] = {
    "imdb_id": _text.parse_imdb_ids,
    "title": lambda texts, context: _text.parse_titles(texts),
    "year": parse_years,
    "synopsis": _text.parse_prose,
    "collection": _text.parse_collections,
    "sequel": _text.parse_truths,
    "certificate": _text.parse_prose,
    "poster": _text.parse_prose,
}
# These also take the unit that their header states.
_MEASURE_PARSERS: dict[str, Callable[[pd.Series, str, ReadContext], pd.Series]] = {
    "budget": parse_money,
    "revenue": parse_money,
    "runtime": parse_runtimes,
    "rating": parse_public_ratings,
    "votes": parse_votes,
}
# IMDb's kinds of title that aren't films, in the languages of its site.
_NOT_A_FILM = re.compile(
    r"s[eé]rie|[eé]pis[oó]d|folge|game|gioco|juego|jogo|jeu|spiel$|podcast",
    re.IGNORECASE,
)
_IMDB_LINK = re.compile(r"imdb\.com/(\w+/)?title/tt\d|^tt\d{7,}$")
_YEAR_IN_TITLE = r"^(.+?) ?\(((?:18|19|20)\d\d)\)$"
_SOUNDS_LIKE = {"budget": "budget|presupuesto", "revenue": "revenue|gross|boxoffice"}
_PLAIN_NUMBER = r"(-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?([eE][-+]?[0-9]{1,2})?)?"


def drop_series(table: pd.DataFrame, context: ReadContext) -> pd.DataFrame:
    """Leave out the series, episodes and games of an IMDb table."""
    for position, _ in choose_columns(table, ["title_type"], context).get(
        "title_type", []
    ):
        kinds = as_texts(table.iloc[:, position])
        is_other = kinds.isin([k for k in set(kinds) if _NOT_A_FILM.search(k)])
        context.report(kinds[is_other], "Series, episodes and games, left out")
        table = table[~is_other]
    return table


def parse_films(
    table: pd.DataFrame, sources: Sources, context: ReadContext
) -> pd.DataFrame:
    """Return the film columns that these sources give, in the film table's order."""
    films: dict[str, Any] = {}
    for column, ((position, meaning), *_) in sources.items():
        if column in LIST_COLUMNS:
            parts = [
                parse_names(table.iloc[:, i], column, context)
                for i, _ in sources[column]
            ]
            films[column] = parts[0] if len(parts) == 1 else _merge_lists(parts)
        elif column in _PARSERS:
            films[column] = _PARSERS[column](as_texts(table.iloc[:, position]), context)
        elif column in _MEASURE_PARSERS:
            texts = as_texts(table.iloc[:, position])
            if column in ("budget", "revenue"):
                texts = _in_dollars(texts, column, table, context)
            films[column] = _MEASURE_PARSERS[column](texts, meaning.unit, context)

    for position, _ in sources.get("crew", []):
        for column, names in parse_crew(table.iloc[:, position], context).items():
            if any(names):
                films.setdefault(column, names)
    link = None if "imdb_id" in films else find_column(table, _IMDB_LINK.search)
    if link is not None:
        films["imdb_id"] = _text.parse_imdb_ids(as_texts(table.iloc[:, link]), context)
    if "title" in films and "year" not in films:
        films |= _years_in_titles(films["title"])
    for position, meaning in sources.get("release_date", []):
        texts = as_texts(table.iloc[:, position])
        dates, years = parse_dates(texts, meaning.unit, context, films.get("year"))
        films["release_date"] = dates.dt.normalize()
        films["year"] = films.get("year", years).fillna(years)

    for column in films.keys() & LIST_COLUMNS:
        films[column] = pd.Series(films[column], table.index, dtype=object)
    return pd.DataFrame({c: films[c] for c in FILM_COLUMNS if c in films}, table.index)


def to_films(table: pd.DataFrame, context: ReadContext) -> pd.DataFrame:
    """Return a raw table's film columns, then its others under their own names."""
    table = drop_series(table, context)
    sources = choose_columns(table, [*FILM_COLUMNS, "crew"], context)
    films = parse_films(table, sources, context)

    used = {i for column in films for i, _ in sources.get(column, [])}
    others: dict[str, pd.Series] = {}
    for position, header in enumerate(table.columns):
        if position not in used:
            name = override_of(header, context) or header or f"column {position + 1}"
            if name in others or name in FILM_COLUMNS:
                name = f"{name} (column {position + 1})"
            others[name] = infer_type(table.iloc[:, position])

    for column, pattern in _SOUNDS_LIKE.items():
        near = [name for name in others if re.search(pattern, name_key(name))]
        if near and column not in films:
            context.notes.append(
                f"No column gave {column!r}. If one of {near} holds it in US dollars, "
                f"pass columns={{header: {column!r}}}"
            )
    return pd.concat([films, pd.DataFrame(others, table.index)], axis="columns")


def _years_in_titles(titles: pd.Series) -> dict[str, pd.Series]:
    """Split titles like "Heat (1995)", where that is the table's habit."""
    if not titles.str.match(_YEAR_IN_TITLE).mean() > 0.5:
        return {}
    parts = titles.str.extract(_YEAR_IN_TITLE)
    return {"title": parts[0].fillna(titles), "year": parts[1].astype(float)}


def _merge_lists(parts: list[list[list[str]]]) -> list[list[str]]:
    return [parse_list(cells) for cells in zip(*parts, strict=True)]


def _in_dollars(
    texts: pd.Series, column: str, table: pd.DataFrame, context: ReadContext
) -> pd.Series:
    """Blank the amounts that a column of currencies says aren't US dollars."""
    for position, header in enumerate(table.columns):
        if name_key(header) in ("currency", f"{column}currency", "moneda", "币种"):
            currencies = as_texts(table.iloc[:, position])
            foreign = {
                c for c in set(currencies) - _text.MISSING if amount_unit(c) != 1
            }
            is_foreign = currencies.isin(foreign) & (texts != "")
            what = f"{texts.name!r} isn't in US dollars, made missing"
            context.report((texts + " " + currencies)[is_foreign], what)
            texts = texts.mask(is_foreign, "")
    return texts


def infer_type(cells: pd.Series) -> pd.Series:
    """Type a column that we don't know, where that loses nothing, such as a zero."""
    if cells.dtype == object:
        values = [None if isinstance(c, str) and not c else c for c in cells.tolist()]
        if not all(cell is None or isinstance(cell, str) for cell in values):
            return pd.Series(values, cells.index, dtype=object).infer_objects()
    elif cells.dtype != "str":
        return cells
    texts = as_texts(cells)
    if texts.str.fullmatch(_PLAIN_NUMBER).all():
        return pd.to_numeric(texts.astype(object))
    if texts.iloc[0] in ("True", "False") and texts.isin(["True", "False"]).all():
        return texts == "True"
    return texts.mask(texts == "")
