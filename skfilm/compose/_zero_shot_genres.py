"""Genres from a synopsis, by its nearness to what each genre's films are about."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any, Self

import numpy as np
from scipy.special import expit, logit
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.metrics import f1_score
from sklearn.preprocessing import normalize
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from skfilm._fitting import all_or_nothing, plain_output
from skfilm.table._genre_matrix import as_genre_matrices
from skfilm.table._names import name_key
from skfilm.table._validation import TableInputMixin, as_frame
from skfilm.table._words import as_texts
from skfilm.text._prompts import as_label_texts
from skfilm.text._sentence import SentenceEncoder

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

# From a cosine to a change in a genre's log-odds: a logistic regression on 1,500 of the
# English benchmark's training films.
_SLOPE, _OFFSET = 9, -0.5
# The cut-off for a genre of one film in five, and how it falls with the share: the best
# mean of micro and macro F1 on those films.
_CUTOFF, _CUTOFF_POWER = 0.28, 0.25
_NAME_WEIGHT = 0.7  # On those films, the slope for bare names over that for plots.
_UNKNOWN_SHARE = 0.07  # The median of the known ones.
# Brackets mostly hold actors' names, which crowd out the plot.
_BRACKETS = re.compile(r"\s?[(（][^()（）]*[)）]")
_WORD_FOR_FILM = re.compile(r"(?<=.)(films?|movies?|片)$")


class ZeroShotGenreClassifier(TableInputMixin, ClassifierMixin, BaseEstimator):
    """Give a synopsis one or more genres, with no tagged films to learn from.

    A genre's odds start from its usual share of films, and rise with the nearness of
    the synopsis to descriptions of it. X is a sequence of synopses, or a table with a
    ``synopsis`` column. A blank synopsis gets the usual shares.

    Parameters
    ----------
    labels : list of str or dict, optional
        Any names, or a dict from each name to one or several descriptions. By default,
        IMDb's 21 genres. One of those, named in English, Spanish or Chinese, keeps its
        usual share and its descriptions.
    text_encoder : transformer, optional
        By default a :class:`SentenceEncoder` with the multilingual MiniLM (480 MB).

    Attributes
    ----------
    classes_ : ndarray of shape (n_labels,)
        The labels, in the order given, which is that of the predictions' columns.
    shares_ : ndarray of shape (n_labels,)
        The share of films that each label is taken to have.
    thresholds_ : ndarray of shape (n_labels,)
        The probability at which a film gets each label.
    text_encoder_ : transformer

    Examples
    --------
    >>> from sklearn.feature_extraction.text import HashingVectorizer
    >>> from skfilm import ZeroShotGenreClassifier
    >>> words = HashingVectorizer(stop_words="english", n_features=2**12)
    >>> model = ZeroShotGenreClassifier(["Sport", "Horror"], text_encoder=words).fit()
    >>> model.predict(["Zombies attack a haunted cabin."]).tolist()
    [[0, 1]]
    """

    def __init__(
        self, labels: Iterable[str] | None = None, *, text_encoder: Any = None
    ) -> None:
        self.labels = labels
        self.text_encoder = text_encoder

    @all_or_nothing
    def fit(self, X: Any = None, y: Any = None) -> Self:
        """Load the encoder, and read the labels. X and y are not used."""
        genres = _genres()
        given = as_label_texts(list(genres) if self.labels is None else self.labels)
        encoder = self.text_encoder
        encoder = SentenceEncoder(MULTILINGUAL) if encoder is None else clone(encoder)
        described = [t for genre in genres.values() for t in genre["descriptions"]]
        self.text_encoder_ = encoder.fit(described)
        # What all films' texts share says nothing of any genre, so it is taken away.
        self.centre_ = self._encode(described).mean(axis=0)

        directions, shares = [], []
        for label, own in given.items():
            known = _find_genre(label)
            if texts := own or known.get("descriptions"):
                directions.append(
                    _unit(self._encode(texts).mean(axis=0) - self.centre_)
                )
            else:
                directions.append(_NAME_WEIGHT * _unit(self._by_name(label)))
            shares.append(known.get("share", _UNKNOWN_SHARE))
        self.directions_, self.shares_ = np.array(directions), np.array(shares)
        self.thresholds_ = _CUTOFF * (self.shares_ / 0.2) ** _CUTOFF_POWER
        self.classes_ = np.array(list(given), dtype=object)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return one array of probabilities, films by labels."""
        check_is_fitted(self)
        synopses = [_BRACKETS.sub("", text) or text for text in _synopses(X)]
        chances = np.tile(self.shares_, (len(synopses), 1))
        if rows := [row for row, text in enumerate(synopses) if text.strip()]:
            vectors = self._encode([synopses[row] for row in rows])
            cosines = normalize(vectors - self.centre_) @ self.directions_.T
            chances[rows] = expit(logit(self.shares_) + _SLOPE * cosines + _OFFSET)
        return chances

    def predict(self, X: Any) -> np.ndarray:
        """Return an indicator matrix, films by labels.

        A film that reaches no cut-off gets its nearest label, if it is halfway there or
        the labels' shares add up to 1. With a few rare labels, most films have none.
        """
        margins = self.predict_proba(X) / self.thresholds_
        is_nearest = np.arange(len(self.classes_)) == margins.argmax(axis=1)[:, None]
        least = 0 if self.shares_.sum() >= 1 else 0.5
        chosen = (margins >= 1) | (is_nearest & (margins >= least))
        return chosen.astype(np.int64)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return micro-averaged F1. y's columns are in the order of ``classes_``."""
        truth, predicted = as_genre_matrices(y, self.predict(X))
        if sample_weight is not None:
            sample_weight = np.repeat(sample_weight, truth.shape[1])
        return f1_score(
            truth.ravel(),
            predicted.ravel(),
            sample_weight=sample_weight,
            zero_division=0,
        )

    @plain_output
    def _encode(self, texts: list[str]) -> np.ndarray:
        vectors = normalize(self.text_encoder_.transform(texts))
        return vectors.toarray() if hasattr(vectors, "toarray") else vectors

    def _by_name(self, label: str) -> np.ndarray:
        """Return a name's vector, less what it shares with all names and all plots."""
        # A sentence round the name would blur one that is not in its language.
        vectors = self._encode([label.replace("_", " "), *_genres()])
        shared = np.linalg.qr(
            np.column_stack([vectors[1:].mean(axis=0), self.centre_])
        ).Q
        return vectors[0] - shared @ (shared.T @ vectors[0])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        tags.classifier_tags.multi_class = False
        tags.target_tags.required = False
        return tags


def _unit(vector: np.ndarray) -> np.ndarray:
    return normalize([vector])[0]


@cache
def _genres() -> dict[str, dict[str, Any]]:
    return tomllib.loads(
        files("skfilm.compose").joinpath("_genres.toml").read_text("utf-8")
    )


def _find_genre(label: str) -> dict[str, Any]:
    key = _WORD_FOR_FILM.sub("", name_key(label))
    for name, genre in _genres().items():
        if key in map(name_key, [name, *genre["names"]]):
            return genre
    return {}


def _synopses(X: Any) -> list[str]:
    films = as_frame(X)
    if "synopsis" in films:
        return as_texts(films["synopsis"])
    if films.shape[1] > 1:
        raise ValueError(
            f"The table has no 'synopsis' column, only {list(films.columns)[:8]}. Name "
            "it so, or pass the synopses alone."
        )
    return as_texts(films)
