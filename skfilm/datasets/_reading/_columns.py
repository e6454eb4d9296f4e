"""Which of a raw table's columns give which film columns."""

import re
from collections.abc import Collection
from functools import cache
from itertools import islice

import pandas as pd

from skfilm.datasets._reading._context import ReadContext
from skfilm.datasets._reading._header_names import DOUBTFUL_HEADERS, HEADERS
from skfilm.datasets._reading._headers import (
    LOOSE_RANK,
    Meaning,
    override_of,
    read_header,
    words_of,
)
from skfilm.datasets._reading._sites import site_meanings
from skfilm.datasets._reading._text import MISSING, as_text
from skfilm.table._names import name_key
from skfilm.table._schema import FILM_COLUMNS, LIST_COLUMNS, NUMBER_COLUMNS
from skfilm.table._spelling import nearest_names

_N_SEARCHED, _N_SAMPLED = 500, 20
_CERTIFICATE = re.compile(
    r"G|PG|PG-13|R|NC-17|U|U/?A|12A|X|TV-\w+|Approved|Not Rated|MA?15\+|.*관람가"
)
_NOT_A_NAME = (
    r"(?i)[\W_]*\d[\W\d_]*(m|k|cr|crores?|million|万|亿)?|[★½☆]+|https?://\S+|"
    r"true|false|yes|no"
)
# The cells that show a column to hold something other than its header says.
_CONTRARY = {
    **dict.fromkeys([*LIST_COLUMNS, "title", "synopsis", "collection"], _NOT_A_NAME),
    **dict.fromkeys(NUMBER_COLUMNS, r"[^\d★½]*|https?://\S+|tt\d+"),
    "release_date": r"\D*|\$.*|\d+(,\d{3}){2,}",
    "certificate": r"(?i)\d\.[1-9]\d*|true|false|yes|no",
}

Sources = dict[str, list[tuple[int, Meaning]]]


def choose_columns(
    table: pd.DataFrame, wanted: Collection[str], context: ReadContext
) -> Sources:
    """Return, for each wanted column that the table has, its sources by position."""
    candidates: Sources = {}
    for position, meaning in enumerate(_meanings(table, context)):
        if meaning and meaning.column in wanted:
            candidates.setdefault(meaning.column, []).append((position, meaning))

    chosen: Sources = {}
    for column, sources in candidates.items():
        fitting = [
            (position, meaning)
            for position, meaning in sources
            if meaning.rank < 0 or not _contradicts(table.iloc[:, position], column)
        ]
        position, meaning = sources[0]
        cells = [] if fitting else sample(table.iloc[:, position])
        # One odd cell proves little, and films are called "1917" or "300".
        is_few = len(set(cells)) < 2 and column not in (*LIST_COLUMNS, "synopsis")
        if fitting or is_few or column == "title":
            chosen[column] = _best_of(fitting or sources, table.columns, context)
        elif meaning.rank < LOOSE_RANK:
            context.notes.append(
                f"{table.columns[position]!r} holds cells like {cells[0][:40]!r}, so "
                f"it keeps its own name. If it is {column!r}, say so in columns="
            )
    return chosen


def report_near_misses(
    table: pd.DataFrame, films: pd.DataFrame, context: ReadContext
) -> None:
    """Name the unknown headers that resemble a film column which the table lacks."""
    unknown = {
        " ".join(words_of(header)): position
        for position, (header, meaning) in enumerate(
            zip(table.columns, _meanings(table, context), strict=True)
        )
        if meaning is None and override_of(header, context) is None
    }
    # An IMDb id is found by its cells, and most columns of posters hold no files.
    skipped = {*films, "imdb_id", "poster"}
    absent = [column for column in FILM_COLUMNS if unknown and column not in skipped]
    for column in absent:
        names = _names_of(column)
        nearest = nearest_names(unknown, names)
        near = [
            table.columns[position]
            for words, position in unknown.items()
            if _resembles(words, names, nearest[words])
            and not _contradicts(table.iloc[:, position], column)
        ]
        if near:
            is_money = column in ("budget", "revenue")
            context.notes.append(
                f"No column gave {column!r}. If one of {near} holds it, pass "
                f"columns={{header: {column!r}}}"
                + (f", or currency= if it isn't in {context.currency}" * is_money)
            )


def sample(cells: pd.Series) -> list[str]:
    """Return a column's first few filled cells, as text."""
    first = islice(cells.array, _N_SEARCHED)
    scalars = (as_text(cell) for cell in first if pd.api.types.is_scalar(cell))
    return list(islice((text for text in scalars if text not in MISSING), _N_SAMPLED))


def _meanings(table: pd.DataFrame, context: ReadContext) -> list[Meaning | None]:
    on_site = site_meanings(table.columns)
    meanings = []
    for position, header in enumerate(table.columns):
        meaning = read_header(header, context)
        if override_of(header, context) is None:
            meaning = on_site.get(name_key(header), meaning)
            is_rating = meaning and meaning.column == "rating"
            if is_rating and _holds_certificates(table.iloc[:, position]):
                meaning = Meaning("certificate", LOOSE_RANK)
        meanings.append(meaning)
    return meanings


def _best_of(
    sources: list[tuple[int, Meaning]], headers: pd.Index, context: ReadContext
) -> list[tuple[int, Meaning]]:
    """Return the source with the most usual header, or all of a numbered series."""
    first = min(meaning.rank for _, meaning in sources)
    best = [source for source in sources if source[1].rank == first]
    column = best[0][1].column
    if column in LIST_COLUMNS:
        numbers = {i: re.findall(r"\d+", headers[i][:80]) for i, _ in sources}
        if first >= 0 and any(numbers[position] for position, _ in best):
            # "Lead actor" goes with "Actor 2".
            best = [s for s in sources if s in best or s[1].rank >= LOOSE_RANK]
        return sorted(best, key=lambda source: list(map(int, numbers[source[0]])))
    if len(best) > 1:
        tied = [headers[position] for position, _ in best]
        if first < 0:
            raise ValueError(
                f"columns= maps {tied} to {column!r}, but only columns of names, such "
                "as genres, can be merged. Choose one."
            )
        context.notes.append(f"Of the columns {tied}, the first gave {column!r}")
    return best[:1]


@cache
def _names_of(column: str) -> list[str]:
    names = f"{HEADERS[column]}, {DOUBTFUL_HEADERS.get(column, column)}".split(", ")
    return [" ".join(words_of(name)) for name in names]


def _resembles(header: str, names: list[str], nearest: list[str]) -> bool:
    """Tell whether a header holds a name, as "intgross" does, or misspells one."""
    return any(
        f" {name} " in f" {header} " or (len(name) > 4 and name in header)
        for name in names
    ) or any(n[:2] == header[:2] and abs(len(n) - len(header)) < 3 for n in nearest)


def _contradicts(cells: pd.Series, column: str) -> bool:
    texts = sample(cells) if column in _CONTRARY else []
    return 2 * sum(bool(re.fullmatch(_CONTRARY[column], t)) for t in texts) > len(texts)


def _holds_certificates(cells: pd.Series) -> bool:
    texts = sample(cells)
    has_fractions = any(re.search(r"\d[.,]\d", text) for text in texts)
    return any(map(_CERTIFICATE.fullmatch, texts)) and not has_fractions
