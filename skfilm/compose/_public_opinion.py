"""A film's public rating, trusted as far as its votes allow."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skfilm.table._slate import with_lists

# At this many votes, a rating counts for half. A judgement, as is the next.
_FEW_VOTES = 25
_LEAST_FAMILIARITY = 0.05
# About the mean IMDb rating of the films that people watch.
_USUAL_RATING = 7.0


class PublicOpinion:
    """Say how far above one person's usual film the public puts another.

    A little-known film is rated by its fans, so praise needs more votes than blame. It
    needs more again in a language that the person seldom watches, as those fans are
    another public: a national favourite can outscore any film in the world.
    """

    def __init__(self, own_films: pd.DataFrame) -> None:
        rated = own_films[has_rating(own_films)]
        self.usual_rating = rated["rating"].mean() if len(rated) else _USUAL_RATING
        # Sites differ a thousandfold in votes, so "little-known" goes by their films.
        self.niche_votes = np.fmax(_FEW_VOTES, rated["votes"].quantile(0.1) / 3)
        self.familiarity = _first_languages(own_films).value_counts(normalize=True)

    def __call__(self, films: pd.DataFrame) -> NDArray[np.float64]:
        """Return each film's shrunken excess, which is 0 where it has no rating."""
        excess = np.nan_to_num(films["rating"].to_numpy() - self.usual_rating)
        languages = _first_languages(films)
        familiarity = np.fmax(languages.map(self.familiarity), _LEAST_FAMILIARITY)
        for_praise = self.niche_votes / np.where(languages.isna(), 1, familiarity)
        needed = np.where(excess > 0, for_praise, _FEW_VOTES)
        votes = films["votes"].to_numpy()
        return excess * np.nan_to_num(votes / (votes + needed), nan=1)


def has_rating(films: pd.DataFrame) -> NDArray[np.bool_]:
    """Tell which films the public has rated."""
    return (films["rating"].notna() & (films["votes"] != 0)).to_numpy()


def _first_languages(films: pd.DataFrame) -> pd.Series:
    cells = with_lists(films.reindex(columns=["languages"]))["languages"].tolist()
    return pd.Series([cell[0] if cell else None for cell in cells], dtype=object)
