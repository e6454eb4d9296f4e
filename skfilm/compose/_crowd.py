"""What many people's ratings say of each film, for one person."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import clone

from skfilm.compose._film_vectors import FilmVectors, Floats
from skfilm.table._histories import Histories, later_counts

# These were chosen on the 16% of ml-latest-small that precedes each person's test
# ratings. A rating one standard deviation above a person's mean counts this much more.
_GRADE_SLOPE = 0.5
# A person's ratings each count less the more they have, by this power of their number.
_ACTIVITY_POWER = -0.15
# The half-life, in ratings, of what is compared with sessions: this share of a session
# or, for a long history, this share of it for each rating of a session.
_SESSION_SHARE, _HISTORY_SHARE = 0.2, 1 / 360
_LATEST_HALF_LIFE = 2
# The public's opinion of a film counts as this many of the crowd's ratings.
_PRIOR_RATINGS = 10


class Person(NamedTuple):
    """One person's films, oldest first."""

    films: FilmVectors
    scores: Floats
    """Their ratings as standard scores, and 0 for a film that was only watched."""
    times: Floats
    weights: Floats

    @property
    def grades(self) -> Floats:
        """How much each film says about what the person picks."""
        return _grades(self.scores) * self.weights

    def recency(self, half_life: float) -> Floats:
        """Return weights that halve every so many ratings. One moment's are equal."""
        weights = np.exp2(-np.arange(len(self.times))[::-1] / half_life)
        moments = np.unique(self.times, return_inverse=True)[1]
        return (np.bincount(moments, weights) / np.bincount(moments))[moments]


class Crowd:
    """Learn from everyone's histories, and score the crowd's films for one person.

    Attributes
    ----------
    counts : ndarray
        The number of ratings of each film.
    """

    def __init__(
        self,
        histories: Histories,
        opinions: Floats,
        collaborative: Any,
        neighbours: Any,
        session_lengths: Sequence[int],
    ) -> None:
        people, films, n_films = histories.people, histories.films, len(opinions)
        scores = standard_scores(histories.ratings, people)
        self.counts = np.bincount(films, histories.weights, n_films)
        self._totals = np.bincount(films, histories.weights * scores, n_films)
        self._prior = _line(np.nan_to_num(opinions), self._totals, self.counts)

        grades = _grades(scores) * histories.weights
        later, sizes = later_counts(people)
        activity = (sizes / np.median(sizes[later == 0])) ** np.float32(_ACTIVITY_POWER)
        by_person = _rows(grades * activity, films, later == 0, n_films)
        self.collaborative = clone(collaborative).fit(by_person)
        self._sessions = {
            length: clone(neighbours).fit(
                _rows(grades, films, later % length == 0, n_films)
            )
            for length in session_lengths
        }

    def standings(self, films: FilmVectors) -> Floats:
        """Return the standard score that people give each film."""
        prior = np.polyval(self._prior, np.nan_to_num(films.opinions))
        totals, counts = (_at(each, films, 0) for each in (self._totals, self.counts))
        return (totals + _PRIOR_RATINGS * prior) / (counts + _PRIOR_RATINGS)

    def counts_of(self, films: FilmVectors) -> Floats:
        """Return the number of ratings of each film."""
        return _at(self.counts, films, 0)

    def affinities(self, person: Person, films: FilmVectors) -> dict[str, Floats]:
        """Return how well each film goes with the person's, in each of several ways."""
        grades, n_ratings = person.grades, len(person.scores)
        latest = grades * person.recency(_LATEST_HALF_LIFE)
        both = self.collaborative.transform(self._queries(person, grades, latest))
        affinities = {"all": both[0], "latest": both[1]}
        for length, neighbours in self._sessions.items():
            half_life = length * max(_SESSION_SHARE, _HISTORY_SHARE * n_ratings)
            query = self._queries(person, grades * person.recency(half_life))
            affinities[f"sessions_of_{length}"] = neighbours.transform(query)[0]

        is_unseen = np.ones(len(self.counts) + 1, dtype=bool)
        is_unseen[person.films.crowd_rows] = False
        return {
            name: np.arcsinh(_at(values, films, 0) / _typical(values[is_unseen[:-1]]))
            for name, values in affinities.items()
        }

    def _queries(self, person: Person, *weights: Floats) -> sparse.csr_array:
        rows = person.films.crowd_rows
        queries = np.zeros((len(weights), len(self.counts) + 1), dtype=np.float32)
        for query, own in zip(queries, weights, strict=True):
            # Scaled first, as the person's latest films may all be new to the crowd.
            own = own / own[rows >= 0].max(initial=np.finfo(float).tiny)
            query[rows] = np.where((own > 0.01) & (rows >= 0), own, 0)
        return sparse.csr_array(queries[:, :-1])


def standard_scores(ratings: Floats, people: NDArray[Any]) -> NDArray[np.float32]:
    """Return each rating's standard score among its person's, or 0 if all are equal."""
    sizes = np.maximum(np.bincount(people), 1)
    departures = ratings - (np.bincount(people, ratings) / sizes)[people]
    deviations = np.sqrt(np.bincount(people, departures**2) / sizes)
    return (departures / np.maximum(deviations, 1e-4)[people]).astype(np.float32)


def _grades(scores: Floats) -> Floats:
    return np.maximum(1 + _GRADE_SLOPE * scores, 0)


def _rows(
    values: Floats, films: NDArray[np.int32], is_last: NDArray[np.bool_], n_films: int
) -> sparse.csr_array:
    """Return a row for each run of ratings. It shares the arrays' memory."""
    ends = np.r_[0, np.flatnonzero(is_last) + 1].astype(np.int32)
    values = values.astype(np.float32, copy=False)
    return sparse.csr_array((values, films, ends), (len(ends) - 1, n_films))


def _line(opinions: Floats, totals: Floats, counts: Floats) -> Floats:
    """Return the slope and intercept of the films' mean scores on their opinions."""
    trust = np.sqrt(counts / (counts + _PRIOR_RATINGS))
    design = trust[:, None] * np.c_[opinions, np.ones(len(opinions))]
    return np.linalg.lstsq(design, trust * totals / np.maximum(counts, 1e-9))[0]


def _at(values: Floats, films: FilmVectors, default: float) -> Floats:
    return np.where(films.crowd_rows >= 0, values[films.crowd_rows], default)


def _typical(values: Floats) -> float:
    """Return the root mean square, which puts people of any activity on one scale."""
    return float(np.linalg.norm(values)) / np.sqrt(max(len(values), 1)) or 1.0
