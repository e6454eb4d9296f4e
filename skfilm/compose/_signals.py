"""The evidence that a person will pick a film, one number of each kind."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import lsqr

from skfilm.compose._catalogue import Catalogue
from skfilm.compose._crowd import Crowd, Person
from skfilm.compose._film_vectors import (
    Floats,
    without_empty_columns,
)

# These were chosen on the 16% of ml-latest-small that precedes each person's test
# ratings. The half-lives, in ratings, of a person's habits and of their interests.
_HABIT_HALF_LIFE, _INTEREST_HALF_LIFE = 15, 5
# However old, a rating keeps this much of a new one's interest.
_LASTING_INTEREST = 0.05
# A film counts for its neighbouring years too, and no year is ruled out.
_ERA_YEARS, _LEAST_ERA_SHARE = 2, 0.003
_PEOPLE_A_BATCH = 32

Signals = dict[str, Floats]


def read_signals(
    crowd: Crowd, people: Iterable[Person], catalogue: Catalogue
) -> Iterator[tuple[Person, Signals]]:
    """Yield each person, with the signals of every film. An unknown one is NaN.

    A name starts with what the signal needs: ``crowd``, ``public``, or ``film``. Two
    more are not for learning: ``share_in_crowd``, of the person's films, and
    ``expected_score``, the standard score that they should give.
    """
    people = iter(people)
    while batch := list(islice(people, _PEOPLE_A_BATCH)):
        for person, affinities in zip(batch, crowd.affinities(batch), strict=True):
            yield person, _signals(crowd, person, affinities, catalogue)


def _signals(
    crowd: Crowd, person: Person, affinities: Signals, catalogue: Catalogue
) -> Signals:
    films, index = catalogue.films, catalogue.content
    own, habits = person.films, person.weights * person.recency(_HABIT_HALF_LIFE)
    counts, own_counts = crowd.counts_of(films), crowd.counts_of(own)
    own_fame = np.where(own_counts > 0, np.log1p(own_counts), np.nan)
    standings, own_standings = crowd.standings(films), crowd.standings(own)
    usual_standing = np.nan_to_num(_mean(own_standings, person.weights))

    content, columns = without_empty_columns(own.content)
    # A ridge on how the person departs from other people, as in TasteRegressor.
    departures = person.scores - (own_standings - usual_standing)
    roots = np.sqrt(person.weights)
    weighted = sparse.diags_array(roots) @ content
    effects = lsqr(weighted, departures * roots, damp=1, atol=1e-5, btol=1e-5)[0]
    taste = index.products(columns, effects).sum(axis=1)

    interests = person.grades * (
        person.recency(_INTEREST_HALF_LIFE) + _LASTING_INTEREST
    )
    profile = content.T @ (interests / (interests.sum() or 1))
    overlaps = np.sqrt(np.maximum(index.products(columns, profile), 0))
    overlaps[index.is_blank] = np.nan

    is_followed = np.isin(films.series, own.series[person.scores >= 0])

    return {
        **{f"crowd_{name}": films.look_up(v) for name, v in affinities.items()},
        "crowd_fame": np.log1p(counts),
        "crowd_fame_gap": np.abs(np.log1p(counts) - _mean(own_fame, habits)),
        "crowd_rating": standings,
        "public_fame": films.log_votes,
        "public_fame_gap": np.abs(films.log_votes - _mean(own.log_votes, habits)),
        "public_rating": films.opinions,
        "film_era": _era_shares(films.years, own.years, habits * person.grades),
        "film_taste": taste,
        "film_series_liked": is_followed * 1.0,
        "film_series_unseen": 1.0
        * films.is_sequel
        * ~np.isin(films.series, own.series),
        **{
            f"film_{name}": v
            for name, v in zip(index.branches, overlaps.T, strict=True)
        },
        "share_in_crowd": np.full(
            len(counts), np.nan_to_num(_mean(own_counts > 0, habits))
        ),
        "expected_score": standings - usual_standing + taste,
    }


def _mean(values: Floats, weights: Floats) -> Any:
    """Return the weighted mean of what is known, or NaN."""
    weights = weights * ~np.isnan(values)
    return np.nansum(values * weights) / weights.sum() if weights.any() else np.nan


def _era_shares(years: Floats, own_years: Floats, weights: Floats) -> NDArray[Any]:
    """Return the log share of the person's films that are from about each year."""
    is_dated = ~np.isnan(own_years) & (weights > 0)
    if not is_dated.any():
        return np.full(len(years), np.nan)
    own_years, codes = np.unique(own_years[is_dated], return_inverse=True)
    weights = np.bincount(codes, weights[is_dated])
    distinct, places = np.unique(years, return_inverse=True)
    nearness = np.exp(-np.abs(distinct[:, None] - own_years) / _ERA_YEARS) / _ERA_YEARS
    return np.log(nearness @ weights / weights.sum() + _LEAST_ERA_SHARE)[places]
