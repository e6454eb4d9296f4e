"""How far from its forecast a film lands, learnt from forecasts of later films."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, logit

from skfilm.compose._film_regressor import Scores

Array = NDArray[np.float64]

# Each parameter's prior mean, prior deviation and bounds. The means are near what
# tables of 30 to 3,000 films gave in the periods 2000 to 2008.
_PARAMETERS = (
    (-0.9, 0.4, -5, 2),  # the log scale
    (0.0, 0.2, -1, 1),  # its slope on the forecast
    (0.0, 0.1, -1, 1),  # and on the square of that
    (0.05, 0.1, 0.01, 2),  # its rise for a row that is still being planned
    (2.0, 2.0, 0.5, 50),  # and the weight of that row's undecided variance
    (0.0, 0.1, -1, 1),  # half the log of the upper scale over the lower
    (0.0, 0.1, -1, 1),  # and its slope on the forecast
)
# The centre's shift, and its slope on the forecast. Classes' scores are shrunk ones.
_CENTRE = ((0.0, 0.05, -5, 5), (1.0, 1.0, 1, 1))
_CENTRE_OF_CLASSES = ((0.0, 0.4, -5, 5), (1.0, 0.7, 0.1, 10))
_LOG_SCALE = 2


class ErrorDistribution:
    """A logistic distribution about each forecast, with a scale for either side.

    It is on normal scores, and is fitted to intervals, so that ordered classes and
    exact revenues serve alike. With few films, it stays near its prior and is widened.

    Parameters
    ----------
    scores : Scores
        Forecasts by a model that saw none of these films.
    edges : ndarray of shape (n_rows, 2)
        The interval in which each outcome fell.
    weights : ndarray of shape (n_rows,)
        These sum to the number of films.
    of_classes : bool
        Whether the intervals are classes, so that the centre is free to move.
    """

    def __init__(
        self, scores: Scores, edges: Array, weights: Array, *, of_classes: bool
    ) -> None:
        priors = np.array(
            [*(_CENTRE_OF_CLASSES if of_classes else _CENTRE), *_PARAMETERS]
        )
        means, deviations, bounds = priors[:, 0], priors[:, 1], priors[:, 2:]
        self._forecast_range = scores.forecast.min(), scores.forecast.max()

        def loss(parameters: Array) -> float:
            self._parameters = parameters
            likelihoods = np.diff(self.chance_below(edges, scores))[:, 0]
            prior = np.sum(((parameters - means) / deviations) ** 2) / 2
            return float(prior - weights @ np.log(likelihoods + 1e-9)) / weights.sum()

        self._parameters = minimize(loss, means, bounds=bounds).x
        # A scale that is measured on few films may well be too small.
        self._parameters[_LOG_SCALE] += 1 / weights.sum()

    def chance_below(self, edges: Array, scores: Scores) -> Array:
        """Return each film's chance of an outcome below each edge."""
        centre, lower, upper = self._shape(scores)
        return expit((edges - centre) / np.where(edges < centre, lower, upper))

    def quantiles(self, levels: Array, scores: Scores) -> Array:
        """Return each film's outcome at each level of probability."""
        centre, lower, upper = self._shape(scores)
        return centre + logit(levels) * np.where(levels < 0.5, lower, upper)

    def _shape(self, scores: Scores) -> Array:
        """Return each film's centre and its two scales, as columns."""
        shift, slope, *terms, rise, weight, skew, skew_slope = self._parameters
        level = np.clip(scores.forecast, *self._forecast_range)
        log_scale = np.polyval(terms[::-1], level) + rise * scores.is_undecided
        log_scale += np.log1p(weight * scores.undecided_variance) / 2
        lean = skew + skew_slope * level
        centre = shift + slope * scores.forecast
        return np.array([centre, np.exp(log_scale - lean), np.exp(log_scale + lean)])[
            :, :, None
        ]
