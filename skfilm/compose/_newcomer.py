"""Ranking for a person whom the recommender knows only by their export."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from skfilm.compose._catalogue import Catalogue
from skfilm.compose._crowd import Crowd, Person
from skfilm.compose._film_reader import FilmReader
from skfilm.compose._film_vectors import (
    FilmVectors,
    Floats,
    gather,
    without_empty_columns,
)
from skfilm.compose._rankers import Rankers
from skfilm.compose._ranking import Ranking, Similarity
from skfilm.compose._rating_scale import RatingScale
from skfilm.compose._signals import read_signals
from skfilm.table._histories import times_of
from skfilm.table._matching import film_labels, watched_films
from skfilm.table._rating_columns import check_one_person, is_described
from skfilm.table._time import listed_year
from skfilm.table._validation import as_numbers

# With this many ratings, a film's likeness to others by its audience counts for half.
_FEW_RATINGS = 10


def rank_for(
    seen: pd.DataFrame,
    catalogue: Catalogue,
    reader: FilmReader,
    crowd: Crowd,
    rankers: Rankers,
) -> Ranking:
    """Match a person's films to the catalogue's and the crowd's, and score the rest."""
    check_one_person(seen)
    own, times, ratings = _oldest_first(seen)
    films, counts = catalogue.films, crowd.counts_of(catalogue.films)
    fame = np.log1p(counts) if np.isnan(films.log_votes).all() else films.log_votes
    own_films, is_seen, unmatched = _match(own, catalogue, reader, fame)

    scores, is_rated = np.zeros(len(own)), ~np.isnan(ratings)
    if is_rated.any():
        scale = RatingScale(ratings[is_rated])
        scores[is_rated] = scale.scores(ratings[is_rated])
    person = Person(own_films, scores, times, np.ones(len(own)))
    ((_, signals),) = read_signals(crowd, [person], catalogue)
    predicted = np.full(len(fame), np.nan)
    if is_rated.any():
        predicted = scale.ratings(signals["expected_score"])
    alike = partial(_similarity, crowd)
    return Ranking(
        films=films.cells,
        scores=rankers.scores(signals),
        predicted_ratings=predicted,
        fame=fame,
        is_seen=is_seen,
        is_known=catalogue.is_known,
        own_films=own_films.cells.assign(title=film_labels(own, own_films.cells)),
        own_ratings=ratings,
        similarity=lambda rows: alike(films.take(rows), films.take(rows)),
        resemblance=lambda rows, own: alike(films.take(rows), own_films.take(own)),
        unmatched=tuple(unmatched),
    )


def _match(
    own: pd.DataFrame, catalogue: Catalogue, reader: FilmReader, fame: Floats
) -> tuple[FilmVectors, NDArray[np.bool_], list[str]]:
    """Return the person's films, which of the catalogue's they are, and the rest."""
    films, candidates = catalogue.films, catalogue.names.candidates(own)
    listed = catalogue.names.settle(candidates)
    # Someone who types "Heat" with no year means the famous one.
    for row in np.flatnonzero((listed < 0) & np.isnan(listed_year(own))):
        if tied := candidates[row]:
            listed[row] = tied[np.nan_to_num(fame[tied]).argmax()]
    is_listed, others = listed >= 0, own[listed < 0]
    crowd_rows = reader.names.positions(others)
    unmatched = film_labels(others[crowd_rows < 0])
    if (
        0 < len(own) == len(unmatched)
        and not is_described(own.filter(reader.inputs)).any()
    ):
        raise ValueError(
            f"None of the person's {len(own)} films, such as {unmatched[0]!r}, is "
            "among the crowd's or those to choose from. Read their export with a "
            "catalogue that holds them: read_ratings(path, catalogue=...)."
        )
    own_films = gather(
        (films.take(listed[is_listed]), is_listed),
        (reader.read(others, crowd_rows, skip_bare=True), ~is_listed),
    )
    # A title that the catalogue writes otherwise may still be the same crowd film.
    is_seen = np.isin(films.crowd_rows, own_films.crowd_rows) & (films.crowd_rows >= 0)
    is_seen[[at for found in candidates for at in found]] = True
    return own_films, is_seen, unmatched


def _oldest_first(seen: pd.DataFrame) -> tuple[pd.DataFrame, Floats, Floats]:
    """Return the person's films, with their times and ratings."""
    if len(watched := watched_films(seen)):
        seen = pd.concat([watched, seen], ignore_index=True)
    times = times_of(seen)
    order = np.argsort(times, kind="stable")
    ratings = as_numbers(seen.reindex(columns=["user_rating"])["user_rating"])
    return seen.iloc[order], times[order], ratings[order]


def _similarity(crowd: Crowd, films: FilmVectors, others: FilmVectors) -> Similarity:
    """Return how much content each two films share, and how much of their audience."""
    both, _ = without_empty_columns(
        sparse.vstack([films.content, others.content], "csr")
    )
    n_films = len(films.years)
    shared = (both[:n_films] @ both[n_films:].T).toarray()
    return Similarity(shared, _audience(crowd, films) @ _audience(crowd, others).T)


def _audience(crowd: Crowd, films: FilmVectors) -> Any:
    factors = getattr(crowd.collaborative, "factors_", np.zeros((len(crowd.counts), 1)))
    counts = crowd.counts_of(films)
    trust = counts / (counts + _FEW_RATINGS)
    own = factors[films.crowd_rows]
    return own * (trust / np.maximum(np.linalg.norm(own, axis=1), 1e-9))[:, None]
