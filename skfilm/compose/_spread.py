"""How far from its forecast a film lands, learnt from forecasts of later films."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

Array = NDArray[np.float64]

# The parameters: shift, slope, log scale, and the log scale's dependence on the
# forecast, on its square and on each sign of ignorance. With few films to learn from
# they stay near these values.
_START = (0.0, 1.0, -1.0, 0.0, 0.0)
_IGNORANCE_START = 0.2
_LEAST_IGNORANCE_EFFECT = 0.05
_PULL = (3.0, 1.0, 0.3, 10.0, 30.0)
_IGNORANCE_PULL = 5.0


class Spread:
    """A logistic distribution of the outcome around a forecast, on normal scores.

    It is fitted to intervals, so ordered classes and exact revenues serve alike.

    Parameters
    ----------
    forecasts : ndarray of shape (n_films,)
        Forecasts by a model that saw none of these films.
    ignorance : ndarray of shape (n_films, n_signs)
        Signs, from 0 to 1, that little is known of a film. They can only widen it.
    lower, upper : ndarray of shape (n_films,)
        The interval in which each film's outcome fell.
    """

    def __init__(
        self, forecasts: Array, ignorance: Array, lower: Array, upper: Array
    ) -> None:
        n_signs = ignorance.shape[1]
        start = np.r_[_START, [_IGNORANCE_START] * n_signs]
        pull = np.r_[_PULL, [_IGNORANCE_PULL] * n_signs]
        bounds = [(-5, 5), (0.1, 10), (-5, 2), (-1, 1), (-1, 1)]
        bounds += [(_LEAST_IGNORANCE_EFFECT, 3)] * n_signs
        self._forecast_range = forecasts.min(), forecasts.max()
        edges = np.column_stack([lower, upper])

        def loss(parameters: Array) -> float:
            self._parameters = parameters
            likelihood = np.diff(self.chance_below(edges, forecasts, ignorance))
            penalty = pull @ (parameters - start) ** 2
            return float(penalty - np.log(likelihood + 1e-9).sum()) / len(forecasts)

        self._parameters = minimize(loss, start, bounds=bounds).x

    def scale(self, forecasts: Array, ignorance: Array) -> Array:
        """Return the width of each film's distribution."""
        level = np.clip(forecasts, *self._forecast_range)
        terms = np.column_stack([np.ones(len(level)), level, level**2, ignorance])
        return np.exp(terms @ self._parameters[2:])

    def chance_below(self, edges: Array, forecasts: Array, ignorance: Array) -> Array:
        """Return each film's chance of an outcome below each edge."""
        centre = self._parameters[0] + self._parameters[1] * forecasts
        return expit(
            (edges - centre[:, None]) / self.scale(forecasts, ignorance)[:, None]
        )
