"""Studios and collections as people say them: "Pixar", "MGM", "Deadpool"."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache

from skfilm.table._names import name_key

# The commonest last words of IMDb's companies, and of TMDB's collections.
_COMPANY_WORDS = frozenset(
    "pictures picture productions production films film entertainment studios studio "  # noqa: SIM905
    "animation features cinema media group company co corporation enterprises inc ltd "
    "llc limited".split()
)
_SERIES_WORDS = frozenset(
    ["collection", "series", "saga", "trilogy", "franchise", "universe", "films"]
)
_WORD = re.compile(r"[^\s\-/:&+(),]+")
_BRACKETS = re.compile(r"\(([^()]*)\)")
_SAME_WORDS = {"the": "", "and": "", "20th": "twentieth", "brothers": "bros"}

# "Fox" has 4 times the films of the next candidate, and "Sony" only 1.5.
_TIMES_COMMONER = 2
# A table too may say "Universal" now and then, among hundreds of "Universal Pictures".
_TIMES_COMMONER_THAN_KNOWN = 20
# A name that only contains the typed one must be established, as "Walt Disney" is.
_FEWEST_FILMS = 5


class ShortNames:
    """Find the table's name for a studio or collection that is typed another way.

    Parameters
    ----------
    counts : mapping
        The table's names, each with its number of films.
    are_companies : bool
        A company may be typed as any run of its words. A collection needs them all, as
        "Wicked" is not "Wicked City".
    """

    def __init__(self, counts: Mapping[str, int], *, are_companies: bool) -> None:
        self._counts, self._are_companies = dict(counts), are_companies
        self._generic = _COMPANY_WORDS if are_companies else _SERIES_WORDS
        by_core, by_word = defaultdict(list), defaultdict(list)
        for name in sorted(counts, key=lambda name: (-counts[name], name)):
            by_core[self._core(name)].append(name)
            if not are_companies:
                continue
            for initials in _BRACKETS.findall(name):
                if initials.isupper() and initials.strip("IVX"):  # Not IMDb's "(II)".
                    by_core[name_key(initials)].append(name)
            if counts[name] >= _FEWEST_FILMS:
                for word in set(_words(name)) - self._generic:
                    by_word[word].append(name)
        by_core.pop("", None)
        self._by_core, self._by_word = dict(by_core), dict(by_word)

    def match(self, typed: str) -> str | None:
        """Return the name that an unknown one stands for, unless that is in doubt."""
        same = self._by_core.get(self._core(typed), [])
        if self._are_companies and not self._is_bare(typed):
            # "Apex Films" is a whole name, and no obscure "Apex Media".
            same = [
                name
                for name in same
                if self._counts[name] >= _FEWEST_FILMS
                # Nor is "Film London" "London Films".
                and self._opens_generically(name) == self._opens_generically(typed)
            ]
        words = _words(typed)
        rarest = next((word for word in words if word not in self._generic), "")
        run = f" {' '.join(words)} "
        longer = [
            name
            for name in self._by_word.get(rarest, [])
            if run in f" {' '.join(_words(name))} "
        ]
        candidates = sorted({*same, *longer}, key=lambda n: (-self._counts[n], n))
        if not candidates:
            return None
        best, *others = candidates
        if self._are_companies and best in same:  # Marvel's Studios and Enterprises.
            others = [name for name in others if name not in same]
        rival = self._counts[others[0]] if others else 0
        return best if self._counts[best] >= _TIMES_COMMONER * rival else None

    def stray_spellings(self) -> dict[str, str]:
        """Return the table's own rare short forms of its common names."""
        counts = self._counts
        return {
            name: names[0]
            for names in self._by_core.values()
            for name in names[1:]
            if counts[names[0]] >= _TIMES_COMMONER_THAN_KNOWN * counts[name]
            and self._is_bare(name)
        }

    def _is_bare(self, name: str) -> bool:
        return self._generic.isdisjoint(_words(name))

    def _opens_generically(self, name: str) -> bool:
        return not self._generic.isdisjoint(_words(name)[:1])

    def _core(self, name: str) -> str:
        words = _words(_BRACKETS.sub(" ", name))
        return "".join(word for word in words if word not in self._generic)


@lru_cache(10_000)  # Each name is asked for several times running.
def _words(name: str) -> tuple[str, ...]:
    keys = map(name_key, _WORD.findall(name))
    return tuple(word for key in keys if (word := _SAME_WORDS.get(key, key)))
