"""Weighing the signals, by what people went on to like."""

from collections.abc import Iterable
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit
from sklearn.base import clone

from skfilm._fitting import fit_weighted
from skfilm.compose._film_vectors import Floats
from skfilm.compose._signals import Signals

# So many of a person's likeliest films are all examples, and the rest ever fewer.
_SURE_EXAMPLES = 80
# People do watch films that they will rate below their usual, and sequels out of order,
# but those make poor advice. These log odds come off for each standard deviation below,
# and for a sequel in an unseen series. Chosen by reading people's lists.
_COST_OF_DISAPPOINTMENT, _COST_OF_A_SEQUEL = 1.5, 2.0
# Less is known of a film that the crowd hasn't rated, so it seldom tops a list. On
# validation ratings this finds about 1.6 times as many, and costs no accuracy.
_BONUS_FOR_THE_UNRATED = 0.25

Examples = tuple[Signals, NDArray[np.bool_], Floats]


class Rankers:
    """Fit a classifier for films that the crowd and the public know, or don't.

    Each gives the log odds that the person picks a film and likes it, so one list can
    hold films of every kind.
    """

    def __init__(self, ranker: Any, examples: Iterable[Examples]) -> None:
        parts, *others = zip(*examples, strict=True)
        signals = {name: np.concatenate([p[name] for p in parts]) for name in parts[0]}
        is_liked, weights = map(np.concatenate, others)
        known = [name for name, values in signals.items() if not np.isnan(values).all()]
        self._ranges = {
            n: (np.nanmin(signals[n]), np.nanmax(signals[n])) for n in known
        }
        self.fits: dict[tuple[bool, ...], tuple[list[str], Any]] = {}
        fitted: dict[tuple[str, ...], Any] = {}
        for in_crowd, is_public in product([True, False], repeat=2):
            sources = ("film", *["crowd"] * in_crowd, *["public"] * is_public)
            names = tuple(name for name in known if name.startswith(sources))
            if names not in fitted:
                X = np.column_stack([signals[name] for name in names]).astype(float)
                fitted[names] = fit_weighted(clone(ranker), X, is_liked, weights)
            self.fits[in_crowd, is_public] = list(names), fitted[names]

    def scores(self, signals: Signals) -> Floats:
        """Return each film's score, by the classifier for what is known of it."""
        # The crowd speaks for a film as far as it knows the person's films too.
        trust = (signals["crowd_fame"] > 0) * signals["share_in_crowd"]
        has_public, scores = _is_public(signals), np.zeros(len(trust))
        # A signal that hardly varied, as in a crowd of one genre, has a wild slope.
        within = {n: signals[n].clip(*ends) for n, ends in self._ranges.items()}
        for (in_crowd, is_public), (names, ranker) in self.fits.items():
            weights = (trust if in_crowd else 1 - trust) * (has_public == is_public)
            if len(rows := np.flatnonzero(weights)):
                X = np.array([within[name][rows] for name in names], dtype=float).T
                scores[rows] += weights[rows] * _log_odds(ranker, X)
        disappointment = np.maximum(-signals["expected_score"], 0)
        return (
            scores
            + _BONUS_FOR_THE_UNRATED * (signals["crowd_fame"] == 0)
            - _COST_OF_DISAPPOINTMENT * disappointment
            - _COST_OF_A_SEQUEL * signals["film_series_unseen"]
        )


def draw_examples(
    signals: Signals, seen: Any, liked: Any, rng: np.random.RandomState
) -> Examples:
    """Return the films that a person went on to like, and a sample of the others.

    The sample is weighted to stand for all, and each person's liked films count as one.
    """
    promise = sum(
        v
        for name, v in signals.items()
        if name.startswith("crowd_") and "gap" not in name
    )
    places = np.empty(len(signals["crowd_fame"]))
    places[np.argsort(-promise)] = np.arange(1, len(places) + 1)
    chances = np.minimum(1, _SURE_EXAMPLES / places)
    is_liked = np.zeros(len(places), dtype=bool)
    is_liked[liked] = True
    is_drawn = is_liked | (rng.rand(len(places)) < chances)
    is_drawn[seen] = False
    weights = np.where(is_liked, 1 / len(liked), 1 / chances)
    drawn = {name: values[is_drawn] for name, values in signals.items()}
    return drawn, is_liked[is_drawn], weights[is_drawn]


def _is_public(signals: Signals) -> NDArray[np.bool_]:
    return ~(np.isnan(signals["public_fame"]) & np.isnan(signals["public_rating"]))


def _log_odds(ranker: Any, X: Floats) -> Floats:
    if hasattr(ranker, "decision_function"):
        return ranker.decision_function(X)
    return logit(ranker.predict_proba(X)[:, 1].clip(1e-12, 1 - 1e-12))
