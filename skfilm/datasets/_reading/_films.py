"""From one raw table to a film table."""

import datetime as dt
import re
from collections.abc import Callable
from typing import Any

import pandas as pd

from skfilm.datasets._reading import _text
from skfilm.datasets._reading._columns import (
    Sources,
    choose_columns,
    report_near_misses,
    sample,
)
from skfilm.datasets._reading._context import ReadContext
from skfilm.datasets._reading._currency import currency_name
from skfilm.datasets._reading._dates import parse_dates, parse_years
from skfilm.datasets._reading._decoration import without_markup
from skfilm.datasets._reading._headers import override_of
from skfilm.datasets._reading._lists import parse_crew, parse_names
from skfilm.datasets._reading._numbers import (
    parse_money,
    parse_public_ratings,
    parse_runtimes,
    parse_votes,
)
from skfilm.datasets._reading._own_columns import decimal_mark, infer_type
from skfilm.datasets._reading._series import drop_series
from skfilm.datasets._reading._text import as_text, as_texts
from skfilm.datasets._reading._units import amount_unit
from skfilm.datasets._reading._vocabulary import respell_genres
from skfilm.table._cells import parse_list
from skfilm.table._names import name_key
from skfilm.table._schema import FILM_COLUMNS, LIST_COLUMNS, NUMBER_COLUMNS

_PARSERS: dict[str, Callable[[pd.Series, ReadContext], pd.Series]] = {
    "imdb_id": _text.parse_imdb_ids,
    "title": lambda texts, context: _text.parse_titles(texts),
    "year": parse_years,
    "synopsis": _text.parse_prose,
    "collection": _text.parse_collections,
    "sequel": _text.parse_truths,
    "certificate": _text.parse_prose,
}
# These also take the unit that their header states.
_MEASURE_PARSERS: dict[str, Callable[[pd.Series, str, ReadContext], pd.Series]] = {
    "budget": parse_money,
    "revenue": parse_money,
    "runtime": parse_runtimes,
    "rating": parse_public_ratings,
    "votes": parse_votes,
}
_IMDB_LINK = re.compile(r"imdb\.com/(\w+/)?title/tt\d|^tt\d{7,}$")
_YEAR_IN_TITLE = r"^(.+?) ?\(((?:18|19|20)\d\d)\)$"


def parse_films(
    table: pd.DataFrame, sources: Sources, context: ReadContext
) -> pd.DataFrame:
    """Return the film columns that these sources give, in the film table's order."""

    def texts_at(position: int) -> pd.Series:
        return without_markup(as_texts(table.iloc[:, position]))

    films: dict[str, Any] = {}
    for column, ((position, meaning), *_) in sources.items():
        if column in LIST_COLUMNS:
            parts = [
                parse_names(table.iloc[:, i], column, context)
                for i, _ in sources[column]
            ]
            films[column] = parts[0] if len(parts) == 1 else _merge_lists(parts)
        elif column == "poster":  # A file's name may end in "[1]".
            texts = as_texts(table.iloc[:, position])
            films[column] = _text.parse_prose(texts, context)
        elif column in _PARSERS:
            films[column] = _PARSERS[column](texts_at(position), context)
        elif column in _MEASURE_PARSERS:
            texts = texts_at(position)
            if column in ("budget", "revenue"):
                texts = _in_currency(texts, column, table, context)
            films[column] = _MEASURE_PARSERS[column](texts, meaning.unit, context)
    if "genres" in films and "const" in map(name_key, table.columns):
        # IMDb exports its genres in the language of the member's browser.
        films["genres"] = respell_genres(films["genres"])

    for position, _ in sources.get("crew", []):
        for column, names in parse_crew(table.iloc[:, position], context).items():
            if any(names):
                films.setdefault(column, names)
    if "imdb_id" not in films and (link := _find_imdb_links(table)) is not None:
        films["imdb_id"] = _text.parse_imdb_ids(texts_at(link), context)
    if "title" in films:
        films |= _years_in_titles(films)

    for column in films.keys() & LIST_COLUMNS:
        films[column] = pd.Series(films[column], table.index, dtype=object)
    parsed = pd.DataFrame(films, table.index)
    # A film with a gross or votes is out, or about to be.
    is_out = (parsed.filter(["revenue", "votes"]).to_numpy(float) > 0).any(axis=1)
    next_year = dt.date.today().year + 1
    years = stated = parsed.get("year", pd.Series(float("nan"), table.index))
    for position, meaning in sources.get("release_date", []):
        latest = (stated + 50).mask(stated.isna() & is_out, next_year)
        dates, years = parse_dates(texts_at(position), meaning.unit, context, latest)
        parsed["release_date"] = dates.dt.normalize()
        parsed["year"] = stated.fillna(years)
    if (is_ahead := is_out & (years.fillna(stated) > next_year)).any():
        shown = parsed.filter(["title"]).assign(year=years.fillna(stated))
        shown = shown[is_ahead].map(as_text)
        what = "Films with a gross or votes, but dated years ahead; check the century"
        context.report(shown.agg(" ".join, axis="columns"), what)
    report_near_misses(table, parsed, context)
    return parsed.filter(FILM_COLUMNS)


def to_films(table: pd.DataFrame, context: ReadContext) -> pd.DataFrame:
    """Return a raw table's film columns, then its others under their own names."""
    table = drop_series(table, context)
    sources = choose_columns(table, [*FILM_COLUMNS, "crew"], context)
    films = parse_films(table, sources, context)

    used = {i for column in films for i, _ in sources.get(column, [])}
    numbers = (i for column in NUMBER_COLUMNS for i, _ in sources.get(column, []))
    decimal = context.decimal or decimal_mark(table.iloc[:, i] for i in numbers)
    others: dict[str, pd.Series] = {}
    for position, header in enumerate(table.columns):
        if position not in used:
            name = override_of(header, context) or header or f"column {position + 1}"
            if name in others or name in FILM_COLUMNS:
                name = f"{name} (column {position + 1})"
            others[name] = infer_type(table.iloc[:, position], decimal)

    return pd.concat([films, pd.DataFrame(others, table.index)], axis="columns")


def _find_imdb_links(table: pd.DataFrame) -> int | None:
    """Return the position of the first column of IMDb's ids or addresses."""
    for position, (_, cells) in enumerate(table.items()):
        if (texts := sample(cells)) and all(map(_IMDB_LINK.search, texts)):
            return position
    return None


def _years_in_titles(films: dict[str, Any]) -> dict[str, pd.Series]:
    """Split titles like "Heat (1995)", where most are written so."""
    titles = films["title"]
    if not titles.iloc[:500].str.match(_YEAR_IN_TITLE).mean() > 0.5:
        return {}
    parts = titles.str.extract(_YEAR_IN_TITLE)
    years = parts[1].astype(float)
    years = films.get("year", years).fillna(years)
    return {"title": parts[0].fillna(titles), "year": years}


def _merge_lists(parts: list[list[list[str]]]) -> list[list[str]]:
    return [parse_list(cells) for cells in zip(*parts, strict=True)]


def _in_currency(
    texts: pd.Series, column: str, table: pd.DataFrame, context: ReadContext
) -> pd.Series:
    """Blank the amounts that a column of currencies says are in another."""
    for position, header in enumerate(table.columns):
        if name_key(header) in ("currency", f"{column}currency", "moneda", "币种"):
            currencies = as_texts(table.iloc[:, position])
            signs = set(currencies) - _text.MISSING
            foreign = {s for s in signs if amount_unit(s, context.currency) != 1}
            is_foreign = currencies.isin(foreign) & (texts != "")
            name = currency_name(context.currency)
            what = f"{texts.name!r} isn't in {name}, made missing"
            context.report((texts + " " + currencies)[is_foreign], what)
            texts = texts.mask(is_foreign, "")
    return texts
