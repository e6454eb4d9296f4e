"""Names that are spelt two ways."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from skfilm.inspection._checks._doubt import Doubt
from skfilm.table._names import Credits, name_key, read_credits
from skfilm.table._schema import LIST_COLUMNS
from skfilm.table._short_names import ShortNames

_PEOPLE = ("writers", "directors", "cast")
# Set by reading what each choice flags among the credits of IMDb and TMDB.
_TIMES_COMMONER = 3
_SHORTEST_WORD = 5
_CAREER_MARGIN_YEARS = 5


def doubtful_spellings(
    films: pd.DataFrame, years: NDArray[np.float64]
) -> Iterator[Doubt]:
    """Find each use of a name that the table more often spells another way."""
    columns = films.columns.intersection([*LIST_COLUMNS, "collection"])
    credits = {column: read_credits(films[column]) for column in columns}
    names = {name for column in credits.values() for name in column.names}
    word_counts = Counter(" ".join(names).casefold().split())
    lone_words = {w for w, n in word_counts.items() if n == 1 and _is_long_word(w)}

    for column, credited in credits.items():
        counts = dict(zip(credited.names, credited.counts.tolist(), strict=True))
        usual = _variants(counts)
        if column not in ("countries", "languages"):  # Iceland is not Ireland.
            usual = _mistyped(counts, lone_words, column in _PEOPLE) | usual
        if column == "studios":
            usual |= ShortNames(counts, are_companies=True).stray_spellings()
        for position, name in _uses_within_career(credited, usual, years):
            n_films = counts[usual[name]]
            reason = (
                f'It may be "{usual[name]}", as in {n_films:,} other '
                f"film{'s' * (n_films > 1)}."
            )
            yield Doubt(position, column, "spelling", reason, name)


def _variants(counts: dict[str, int]) -> dict[str, str]:
    """Match names that differ only in case, accents or punctuation."""
    commonest: dict[str, str] = {}
    return {
        name: usual
        for name in sorted(counts, key=counts.__getitem__, reverse=True)
        if (usual := commonest.setdefault(name_key(name), name)) != name
    }


def _mistyped(
    counts: dict[str, int], lone_words: set[str], are_people: bool
) -> dict[str, str]:
    """Match names that are one keystroke from a commoner one.

    The odd word must be in no other name: "Speilberg" is a slip, but Michael Mann and
    Michael Munn are two people. So, often, are those with one name: Vineeta, Vineeth.
    """
    outlines: dict[str, dict[str, str]] = defaultdict(dict)
    for name, count in counts.items():
        if count >= _TIMES_COMMONER and (" " in name or not are_people):
            for word in filter(_is_long_word, name.casefold().split()):
                outlines[_outline(name, word)][name] = word

    usual = {}
    for name, count in counts.items():
        for word in lone_words.intersection(name.casefold().split()):
            if candidates := outlines.get(_outline(name, word)):
                near = process.extractOne(
                    word, candidates, scorer=OSA.distance, score_cutoff=1
                )
                if near and counts[near[2]] >= _TIMES_COMMONER * count:
                    usual[name] = near[2]
    return usual


def _is_long_word(word: str) -> bool:
    return len(word) >= _SHORTEST_WORD and word.isalpha()


def _outline(name: str, word: str) -> str:
    """Cut one word to its initial: few slips are there, and Oldman is not Goldman."""
    return name.casefold().replace(word, word[0])


def _uses_within_career(
    credits: Credits, usual: dict[str, str], years: NDArray[np.float64]
) -> Iterator[tuple[int, str]]:
    """Yield each odd spelling's films, unless the usual name belongs to other years."""
    names = pd.Index(credits.names)
    careers = pd.Series(years[credits.rows]).groupby(credits.codes).agg(["min", "max"])
    first, last = careers.to_numpy().T
    usual_codes = np.full(len(names), -1)
    usual_codes[names.get_indexer(list(usual))] = names.get_indexer([*usual.values()])
    is_odd = usual_codes[credits.codes] >= 0
    for row, code in zip(credits.rows[is_odd], credits.codes[is_odd], strict=True):
        other = usual_codes[code]
        years_outside = max(first[other] - years[row], years[row] - last[other])
        if not years_outside > _CAREER_MARGIN_YEARS:
            yield row, credits.names[code]
