"""One column's names in the training films, and how others are read as them."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Self

import numpy as np
import pandas as pd

from skfilm.table._names import Credits, name_key, read_credits
from skfilm.table._prose import split_prose
from skfilm.table._schema import LIST_COLUMNS
from skfilm.table._short_names import ShortNames

# Of IMDb's companies, under 1% have a comma in their name.
_SHARE_WITH_COMMAS = 0.1
_BARE_COMMA = re.compile(r",(?=[^\s\d])")


class KnownNames:
    """Learn how a column spells its names, to respell other cells in the same way.

    Parameters
    ----------
    cells : Series
        The training column, under its name in the film table.
    aliases : mapping
        From the key of a typed name to the table's name.
    match_short : bool
        Whether a studio or collection may be typed as people say it.

    Attributes
    ----------
    spellings : dict
        The commonest spelling of each name, by its key, roughly from the rarest up.
    """

    def __init__(
        self, cells: pd.Series, aliases: Mapping[str, str], match_short: bool
    ) -> None:
        self._aliases = aliases
        self._column = str(cells.name)
        self._holds_lists = cells.name in LIST_COLUMNS
        credits = read_credits(cells)
        if self._holds_lists:
            credits = _split(credits, _joined_names(credits, self._column))
        keys = [name_key(name) for name in credits.names]
        counts = credits.counts.tolist()
        rarest_first = sorted(zip(counts, credits.names, keys, strict=True))
        self.spellings = {key: name for _, name, key in rarest_first}

        self._short_names, self._strays = None, {}
        if match_short and cells.name in ("studios", "collection"):
            totals: Counter[str] = Counter()
            for count, _, key in rarest_first:
                totals[self.spellings[key]] += count
            self._short_names = ShortNames(totals, are_companies=self._holds_lists)
            self._strays = self._short_names.stray_spellings()
        # These need no look-up, which spares nearly every name of a large table.
        self._settled = {
            name
            for key, name in self.spellings.items()
            if key not in aliases and name not in self._strays
        }

    @classmethod
    def from_spellings(cls, column: str, names: Iterable[str]) -> Self:
        """Return a column that knows just these names, each as it is."""
        known = cls(pd.Series([], name=column, dtype=object), {}, match_short=False)
        known.spellings = {name_key(name): name for name in names}
        known._settled = set(known.spellings.values())
        return known

    def respell(self, cells: pd.Series) -> tuple[Credits, dict[str, str]]:
        """Return a column in the training spellings, and the guesses made."""
        credits = read_credits(cells)
        if self._holds_lists:
            joined = filter(self._is_joined, credits.names)
            credits = _split(credits, {n: _parts(n, self._column) for n in joined})
        guesses: dict[str, str] = {}
        names = [
            name if name in self._settled else self._respell(name, guesses)
            for name in credits.names
        ]
        return credits if names == credits.names else credits.renamed(names), guesses

    def __contains__(self, name: str) -> bool:
        return name in self._settled or name_key(name) in self.spellings

    def _is_joined(self, name: str) -> bool:
        return _has_comma(name) and not (
            name in self or name_key(name) in self._aliases
        )

    def _respell(self, name: str, guesses: dict[str, str]) -> str:
        key = name_key(name)
        if key in self._aliases:
            alias = self._aliases[key]
            return self.spellings.get(name_key(alias), alias)
        if key in self.spellings:
            spelt = self.spellings[key]
            guess = self._strays.get(spelt)
        else:
            spelt = name
            guess = self._short_names.match(name) if self._short_names else None
        if guess:
            guesses[name] = guess
        return guess or spelt


def _has_comma(name: str) -> bool:
    return "," in name or ";" in name


def _parts(name: str, column: str) -> list[str]:
    return split_prose(_BARE_COMMA.sub(", ", name), column)


def _joined_names(credits: Credits, column: str) -> dict[str, list[str]]:
    """Return the parts of each training name that is really several."""
    parts = {name: _parts(name, column) for name in credits.names if _has_comma(name)}
    parts = {name: pieces for name, pieces in parts.items() if len(pieces) > 1}
    if not parts:
        return {}
    is_suspect = np.array([name in parts for name in credits.names])
    is_alone = credits.sizes[credits.rows] == 1
    suspect_share = is_suspect[credits.codes][is_alone].sum() / credits.n_films
    if suspect_share > _SHARE_WITH_COMMAS:
        return parts
    whole = set(credits.names)
    return {
        name: pieces
        for name, pieces in parts.items()
        if 2 * len(whole.intersection(pieces)) > len(pieces)
    }


def _split(credits: Credits, parts: dict[str, list[str]]) -> Credits:
    if not parts:
        return credits
    return read_credits(
        [part for name in names for part in parts.get(name, [name])]
        for names in credits.lists()
    )
