"""What a file's headers mean."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

import regex

from skfilm.datasets._reading._context import ReadContext
from skfilm.datasets._reading._header_names import HEADERS
from skfilm.datasets._reading._units import header_unit
from skfilm.table._names import name_key
from skfilm.table._schema import LIST_COLUMNS, NUMBER_COLUMNS

# The rank of a header that is known only by its main words, after all exact names.
LOOSE_RANK = 50

_WORD = regex.compile(
    r"(?i:[it]mdb)|\p{Han}|\p{Hangul}|\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|\p{L}+|\d+"
)
# Words that leave a header's meaning as it is, as in "Lead Studio" or "genre_names".
_FILLER = re.compile(
    r"|movie|film|name|label|list|of|lead|main|major|top|primary|principal|total|"
    r"credit|external|est|estimated|[电影片영화]"
)
_BRACKETED = re.compile(r"[(（].*")
_LONGEST_HEADER = 80


class Meaning(NamedTuple):
    """A header's column, its rank among that column's names, and any unit after it."""

    column: str
    rank: float
    unit: str = ""


def words_of(header: str) -> list[str]:
    """Return the words of "WorldGross" or "actor_2", and each character of Chinese."""
    return [name_key(word) for word in _WORD.findall(header[:_LONGEST_HEADER])]


def _main_words(header: str) -> frozenset[str]:
    words = frozenset(word.removesuffix("s") for word in words_of(header))
    return frozenset(word for word in words if not _FILLER.fullmatch(word)) or words


_NAMES = [
    (header, Meaning(column, rank))
    for column, headers in HEADERS.items()
    for rank, header in enumerate(headers.split(", "))
]
_BY_KEY = {name_key(header): meaning for header, meaning in _NAMES}
_BY_WORDS = {_main_words(header): meaning for header, meaning in reversed(_NAMES)}


def read_header(header: str, context: ReadContext) -> Meaning | None:
    """Return what a header means, by the user's `columns` or else by our table."""
    if (target := override_of(header, context)) is None:
        return look_up(header, context.currency)
    meaning = look_up(target, context.currency)
    if meaning is None or meaning.rank >= LOOSE_RANK:
        return None
    # "Cost ($m)" is still in millions when it is named "budget".
    stated = _BRACKETED.search(header[:_LONGEST_HEADER])
    own_unit = stated and look_up(f"{target} {stated[0]}", context.currency)
    return Meaning(
        meaning.column, -1, meaning.unit or (own_unit.unit if own_unit else "")
    )


def override_of(header: str, context: ReadContext) -> str | None:
    """Return the name that the user gave to a header, if any."""
    for given, target in context.columns.items():
        if name_key(str(given)) == name_key(header):
            return target
    return None


def known_in(row: Iterable[Any], context: ReadContext) -> dict[str, float]:
    """Return the columns that a row would name as a header, with their ranks."""
    short = (c for c in row if isinstance(c, str) and 0 < len(c) <= _LONGEST_HEADER)
    meanings = (read_header(cell, context) for cell in short)
    return {meaning.column: meaning.rank for meaning in meanings if meaning}


@lru_cache(maxsize=4096)
def look_up(header: str, currency: str = "USD") -> Meaning | None:
    """Return what our table makes of "Budget ($m)", "Director(s)" or "actor_2_name"."""
    text = unicodedata.normalize("NFKC", header[:_LONGEST_HEADER])
    for word in reversed(list(re.finditer(r"[^\W\d_]+|\d+", text))):
        name, rest = text[: word.end()], text[word.end() :].strip(" _:?*")
        if known := _meaning_of(name):
            column, rank, _ = known
            if column in (*NUMBER_COLUMNS, "user_rating"):
                rest = "".join(regex.findall(r"\p{Sc}", name)) + rest
                # "Revenue (domestic)" and "budget_adj" are other quantities.
                if not rest.strip(".)]") or header_unit(rest, column, currency):
                    return Meaning(column, rank, rest.strip(".") if rest != ")" else "")
            elif not rest.strip(".)]"):
                return known
            elif rest[0] in "([":
                return Meaning(column, rank + 0.5, rest)
    return None


def _meaning_of(name: str) -> Meaning | None:
    """Look a name up as it is spelt, or else by its main words in any order."""
    bare = re.sub(r"\d+(st|nd|rd|th)?", " ", name)
    meaning = _BY_KEY.get(name_key(bare))
    if not meaning and (loose := _BY_WORDS.get(_main_words(bare))):
        rank = 0 if loose.column in LIST_COLUMNS else loose.rank
        meaning = Meaning(loose.column, LOOSE_RANK + rank)
    # Only columns of names are numbered: "Gross 2019" is another quantity.
    return meaning if meaning and (bare == name or meaning[0] in LIST_COLUMNS) else None
