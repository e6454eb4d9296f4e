"""Which of a raw table's columns give which film columns."""

import re
from collections.abc import Callable, Collection

import pandas as pd

from skfilm.datasets._reading._context import ReadContext
from skfilm.datasets._reading._headers import Meaning, override_of, read_header
from skfilm.datasets._reading._text import as_text
from skfilm.table._names import name_key
from skfilm.table._schema import LIST_COLUMNS

# Headers that mean something else in an export, which its own header gives away.
_EXPORTS: dict[str, dict[str, Meaning | None]] = {
    "letterboxduri": {
        "date": Meaning("rated_on", 99),
        "rating": Meaning("user_rating", 0, "/5"),
        "description": None,
    },
    "yourated": {"created": Meaning("rated_on", 99)},
    "const": {
        "yourrating": Meaning("user_rating", 0, "/10"),
        "yourated": Meaning("user_rating", 0, "/10"),
        "description": None,  # The owner's note on an entry in a list.
    },
}
_CERTIFICATE = re.compile(r"G|PG|PG-13|R|NC-17|U|UA|12A|X|TV-\w+|Approved")
_N_SAMPLED = 500

Sources = dict[str, list[tuple[int, Meaning]]]


def choose_columns(
    table: pd.DataFrame, wanted: Collection[str], context: ReadContext
) -> Sources:
    """Return, for each wanted column that the table has, its sources by position."""
    keys = [name_key(header) for header in table.columns]
    in_export: dict[str, Meaning | None] = {}
    for telltale, meanings in _EXPORTS.items():
        if telltale in keys:
            in_export |= meanings

    candidates: Sources = {}
    for position, (header, key) in enumerate(zip(table.columns, keys, strict=True)):
        meaning = read_header(header, context)
        if override_of(header, context) is None:
            meaning = in_export.get(key, meaning)
            if key == "rating" and _holds_certificates(table.iloc[:, position]):
                meaning = Meaning("certificate", 99)
        if meaning and meaning.column in wanted:
            candidates.setdefault(meaning.column, []).append((position, meaning))

    chosen: Sources = {}
    for column, sources in candidates.items():
        first = min(meaning.rank for _, meaning in sources)
        best = [source for source in sources if source[1].rank == first]
        if len(best) > 1 and column not in LIST_COLUMNS:
            headers = [table.columns[position] for position, _ in best]
            if first < 0:
                raise ValueError(
                    f"columns= maps {headers} to {column!r}, but only columns of "
                    "names, such as genres, can be merged. Choose one."
                )
            context.notes.append(f"Of the columns {headers}, the first gave {column!r}")
            best = best[:1]
        chosen[column] = best
    return chosen


def find_column(table: pd.DataFrame, is_like: Callable[[str], object]) -> int | None:
    """Return the position of the first column whose filled cells all pass a test."""
    for position in range(table.shape[1]):
        cells = table.iloc[:, position].iloc[:_N_SAMPLED].tolist()
        texts = (cell for cell in cells if isinstance(cell, str) and cell)
        if is_like(next(texts, "")) and all(map(is_like, texts)):
            return position
    return None


def _holds_certificates(cells: pd.Series) -> bool:
    texts = set(map(as_text, cells.iloc[:_N_SAMPLED]))
    has_fractions = any(re.search(r"\d[.,]\d", text) for text in texts)
    return any(map(_CERTIFICATE.fullmatch, texts)) and not has_fractions
