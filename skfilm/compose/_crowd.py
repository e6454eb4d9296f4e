"""What many people's ratings say of each film, for one person."""

from collections import defaultdict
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
# A rating with less than this share of the heaviest one's weight isn't looked up.
_LEAST_WEIGHT = 0.01
# The public's opinion of a film counts as this many of the crowd's ratings.
_PRIOR_RATINGS = 10
# Under this share of the highest, a float32 score is noise, and must not be scaled up.
_ROUNDING = 1e-5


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
        activity = (sizes / np.median(sizes[later == 0])).astype(np.float32)
        by_person = _rows(
            grades * activity**_ACTIVITY_POWER, films, later == 0, n_films
        )
        del scores, sizes, activity  # To leave the SVD their memory.
        self.collaborative = clone(collaborative).fit(by_person)
        del by_person
        self._sessions = {
            length: clone(neighbours).fit(
                _rows(grades, films, later % length == 0, n_films)
            )
            for length in session_lengths
        }

    def standings(self, films: FilmVectors) -> Floats:
        """Return the standard score that people give each film."""
        prior = np.polyval(self._prior, np.nan_to_num(films.opinions))
        totals, counts = (films.look_up(each) for each in (self._totals, self.counts))
        return (totals + _PRIOR_RATINGS * prior) / (counts + _PRIOR_RATINGS)

    def counts_of(self, films: FilmVectors) -> Floats:
        """Return the number of ratings of each film."""
        return films.look_up(self.counts)

    def affinities(self, people: Sequence[Person]) -> list[dict[str, Floats]]:
        """Return how well each of the crowd's films goes with each person's.

        There are several measures, each on one scale for people of any activity.
        """
        queries: dict[Any, list[Floats]] = defaultdict(list)
        for person in people:
            queries["all"].append(grades := person.grades)
            queries["latest"].append(grades * person.recency(_LATEST_HALF_LIFE))
            share = max(_SESSION_SHARE, _HISTORY_SHARE * len(grades))
            for length in self._sessions:
                queries[length].append(grades * person.recency(length * share))
        both = self._queries([*people, *people], queries["all"] + queries["latest"])
        scores = dict(
            zip(
                ("all", "latest"),
                np.split(self.collaborative.transform(both), 2),
                strict=True,
            )
        )
        for length, neighbours in self._sessions.items():
            own = self._queries(people, queries[length])
            scores[f"sessions_of_{length}"] = neighbours.transform(own)
        return [
            {name: _rescaled(values[row], person) for name, values in scores.items()}
            for row, person in enumerate(people)
        ]

    def _queries(
        self, people: Sequence[Person], weights: list[Floats]
    ) -> sparse.csr_array:
        rows = []
        for person, own in zip(people, weights, strict=True):
            films = person.films.crowd_rows
            # Scaled anew, as the person's latest films may all be new to the crowd.
            most = own[films >= 0].max(initial=0)
            counts = (films >= 0) & (own > _LEAST_WEIGHT * most)
            rows.append((own[counts] / most, films[counts]))
        values, films = map(np.concatenate, zip(*rows, strict=True))
        ends = np.cumsum([0, *(len(own) for own, _ in rows)])
        parts = values.astype(np.float32), films.astype(np.int32), ends.astype(np.int32)
        return sparse.csr_array(parts, (len(rows), len(self.counts)))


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


def _rescaled(scores: Floats, person: Person) -> Floats:
    """Divide by the unseen films' root mean square, and shorten the long tail."""
    seen, sizes = person.films.crowd_rows, np.abs(scores)
    scores = scores * (sizes > _ROUNDING * sizes.max())
    unseen = np.delete(scores, seen[seen >= 0])
    typical = float(np.linalg.norm(unseen)) / max(len(unseen), 1) ** 0.5
    return np.arcsinh(scores / (typical or 1.0))
