"""The published transfer to one person."""

import copy
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from skfilm._fitted import unwrap
from skfilm._fitting import all_or_nothing, plain_output
from skfilm.compose._rating_scale import Array, RatingScale
from skfilm.compose._viewer import before_release, check_own_films
from skfilm.table._rating_columns import is_described
from skfilm.table._validation import TableInputMixin, as_frame


class FineTunedRegressor(TableInputMixin, RegressorMixin, BaseEstimator):
    """Go on training a copy of the crowd's network on one person's ratings.

    Predictions lie between the person's lowest rating and their highest.

    Parameters
    ----------
    crowd : FrozenEstimator
        A fitted pipeline that takes this step's X, and ends in a Keras regressor. Its
        features stay as they are.
    epochs : int, default=5
        The passes over the person's ratings.
    learning_rate : float, default=0.0005
        Lower than the crowd's, so that what it learnt isn't lost.
    random_state : int, RandomState or None, default=None
        Seeds the order of the ratings.
    verbose : bool, default=False
        Whether to show a progress bar.

    Attributes
    ----------
    network_ : estimator
        The fine-tuned copy.
    offset_ : float
        The crowd's mean standard score for the person's films.
    own_films_, ratings_, levels_
        As in `TasteRegressor`.

    Examples
    --------
    >>> from sklearn.frozen import FrozenEstimator
    >>> from skfilm import FineTunedRegressor, make_rating_regressor
    >>> from skfilm.datasets import make_films
    >>> films = make_films(60)
    >>> crowd = make_rating_regressor("paper", network="word2vec")
    >>> crowd = crowd.set_params(model__epochs=1).fit(films, films["rating"])
    >>> person = FineTunedRegressor(FrozenEstimator(crowd), random_state=0)
    >>> person.fit(films[:5], [4, 5, 2, 3, 4]).predict(films[5:]).shape
    (55,)
    """

    __metadata_request__fit: ClassVar = {"sample_weight": True}

    def __init__(
        self,
        crowd: Any,
        *,
        epochs: int = 5,
        learning_rate: float = 5e-4,
        random_state: Any = None,
        verbose: bool = False,
    ) -> None:
        self.crowd = crowd
        self.epochs = epochs
        self.learning_rate = learning_rate
        self.random_state = random_state
        self.verbose = verbose

    @all_or_nothing
    @plain_output
    def fit(self, X: Any, y: ArrayLike, sample_weight: Any = None) -> Self:
        """Learn from one person's films and ratings."""
        films, ratings, weights = check_own_films(X, y, sample_weight)
        if not is_described(films.filter(["synopsis", "genres"])).any():
            raise ValueError(
                "The published system reads the 'synopsis' and 'genres', and these "
                "films have neither. Give a catalogue, or use the default crowd."
            )
        counts = weights > 0
        prepare, network = self._crowd_parts()
        features = prepare(before_release(films[counts]))
        self.scale_ = RatingScale(ratings[counts], weights[counts])
        # The person's average is put where the network already has their films, so that
        # its few steps go on their taste, and not on their scale.
        self.offset_ = np.average(_scores(network, features), weights=weights[counts])
        scores = self.offset_ + self.scale_.scores(ratings[counts])
        self.network_ = copy.deepcopy(network).set_params(
            warm_start=True,
            epochs=self.epochs,
            learning_rate=self.learning_rate,
            batch_size=32,
            early_stopping=False,
            validation_fraction=None,
            random_state=self.random_state,
            verbose=self.verbose,
        )
        targets = network.target_scaler_.inverse_transform(scores[:, None])[:, 0]
        self.network_.fit(features, targets, sample_weight=weights[counts])
        self.own_films_, self.ratings_ = films, ratings
        self.levels_ = self.scale_.levels
        return self

    def predict(self, X: Any) -> Array:
        """Return each film's expected rating."""
        scores = self._predict_scores(X)
        return self.scale_.ratings(scores)

    def predict_chance_above(self, X: Any, amount: ArrayLike) -> Array:
        """Return each film's chance of a rating strictly above its amount."""
        scores = self._predict_scores(X)
        # On new films the network explains little, so its error is the person's spread.
        return self.scale_.chances_above(amount, scores, errors=1.0)

    @plain_output
    def _predict_scores(self, X: Any) -> Array:
        check_is_fitted(self)
        prepare, _ = self._crowd_parts()
        features = prepare(before_release(as_frame(X)))
        return _scores(self.network_, features) - self.offset_

    def _crowd_parts(self) -> tuple[Any, Any]:
        return unwrap(self.crowd, needs="history_", source="make_rating_regressor")


def _scores(network: Any, features: Any) -> Array:
    ratings = np.asarray(network.predict(features), dtype=float)
    return network.target_scaler_.transform(ratings[:, None])[:, 0]
