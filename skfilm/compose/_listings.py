"""Telling a released film's listing from a row that is still being planned."""

from collections import Counter
from itertools import chain

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skfilm.table._slate import cell_sizes

_LATE_COLUMNS = ("runtime", "countries", "languages")
_USUALLY, _ALWAYS = 0.8, 0.99
# People type up to five actors, and two studios. TMDB's shortest casts are five.
_LISTED_CAST, _LISTED_STUDIOS = (5, 6), 3
# With this many films, a lone studio is no sign of obscurity (2000 to 2008).
_ESTABLISHED = 3


class ListingRule:
    """What the rows of a table of released films have, that a typed row doesn't.

    A listing has the facts that come late, a longer list than people type, and no blank
    where the table hardly ever has one. The list is the cast or else the studios. With
    no budgets either, few studios are the main sign of a small film, so only a row that
    names just one, an established one, is taken to be incomplete.

    Attributes
    ----------
    fewest : dict
        The fewest names or values of a listing, by column. It is empty, and no row is a
        listing, if one more fact could change how a whole row is read.
    """

    def __init__(self, films: pd.DataFrame) -> None:
        sizes = cell_sizes(films)
        filled, usual = (sizes > 0).mean(), sizes.median()
        signs = {c: 1 for c in _LATE_COLUMNS if filled.get(c, 0) >= _USUALLY}
        self._established: set[str] = set()
        if usual.get("cast", 0) >= min(_LISTED_CAST):
            signs["cast"] = min(int(usual["cast"]), max(_LISTED_CAST))
        elif usual.get("studios", 0) > 1 and "budget" in films:
            signs["studios"] = _LISTED_STUDIOS
        elif usual.get("studios", 0) > 1:
            counts = Counter(chain.from_iterable(films["studios"]))
            self._established = {s for s, n in counts.items() if n >= _ESTABLISHED}
        always = dict.fromkeys(filled.index[filled >= _ALWAYS], 1)
        self.fewest = always | signs if len(signs) > 1 else {}

    def is_listing(self, films: pd.DataFrame) -> NDArray[np.bool_]:
        """Tell which rows of a clean table are to be read as they stand."""
        sizes = cell_sizes(films[list(self.fewest)]).to_numpy()
        is_listing = (sizes >= list(self.fewest.values())).all(axis=1)
        if self._established:
            is_listing &= [
                len(cell) > 1 or self._established.isdisjoint(cell)
                for cell in films["studios"].tolist()
            ]
        return is_listing & bool(self.fewest)
