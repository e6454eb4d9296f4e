"""The published transfer to one person."""

import copy
from typing import Any

import numpy as np
import pandas as pd

from skfilm._fitted import unwrap
from skfilm.compose._viewer import Array, ViewerRegressor, before_release


class FineTunedRegressor(ViewerRegressor):
    """Go on training a copy of the crowd's network on one person's ratings.

    Parameters
    ----------
    crowd : FrozenEstimator
        A fitted pipeline that ends in a Keras regressor. Its features stay as they are.
    epochs : int, default=5
        The passes over the person's ratings.
    learning_rate : float, default=0.0005
        Lower than the crowd's, so that what it learnt isn't washed out.
    random_state : int, RandomState or None, default=None
        Seeds the order of the ratings.
    verbose : bool, default=False
        Whether to show a progress bar.

    Attributes
    ----------
    network_ : estimator
        The fine-tuned copy.
    """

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

    def _fit_scores(self, films: pd.DataFrame, scores: Array) -> None:
        if not {"synopsis", "genres"} & set(films.columns):
            raise ValueError(
                "The published system reads the 'synopsis' and 'genres', and these "
                "films have neither. Give a catalogue, or use the default crowd."
            )
        self._prepare, network = unwrap(
            self.crowd.estimator, needs="history_", source="make_rating_regressor"
        )
        X = self._prepare(before_release(films))
        # The person's average is put where the network already has their films, so that
        # its few steps go on their taste, and not on their scale.
        self._centre = network.predict(X).mean()
        self._spread = network.target_scaler_.scale_[0]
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
        self.network_.fit(X, self._centre + self._spread * scores)

    def _predict_scores(self, films: pd.DataFrame) -> tuple[Array, Array]:
        opinions = self.network_.predict(self._prepare(before_release(films)))
        # On new films the network explains little, so its error is the person's spread.
        return (opinions - self._centre) / self._spread, np.ones(len(films))
