"""The rows that a network trains on, and those that it holds out."""

import math
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse
from sklearn.model_selection import check_cv

_HELD_OUT_SHARE = 0.1  # As in scikit-learn's networks and boosted trees.
# On 200 to 1,000 films from before 2008, a tenth often chose an overfitted epoch.
_ENOUGH_HELD_OUT, _MOST_HELD_OUT_SHARE = 200, 0.2


class Examples(NamedTuple):
    """Every row's input, target and weight. A row of no weight is in neither part."""

    inputs: Any
    targets: Any
    weights: np.ndarray
    training: np.ndarray
    validation: np.ndarray

    def averaging_one(self) -> Self:
        """Rescale the weights, so that their unit can't tip the loss against l2."""
        return self._replace(weights=self.weights / self.weights[self.training].mean())


def random_split(
    examples: Examples,
    fraction: float | None,
    stops: bool | str,
    rng: np.random.Generator,
) -> Examples:
    """Hold out a share of the rows: by default, some only if training stops on them."""
    rows = examples.training
    if fraction is None:
        fraction = _HELD_OUT_SHARE if stops else 0.0
        if stops == "auto":
            enough = _ENOUGH_HELD_OUT / len(rows)
            fraction = min(max(fraction, enough), _MOST_HELD_OUT_SHARE)
    n_training = len(rows) - math.ceil(fraction * len(rows))
    if n_training < 1 or (stops and fraction == 0):
        raise ValueError(
            f"validation_fraction={fraction} of {len(rows)} sample(s) leaves none "
            "to train or to validate on. Give more rows, change it, or turn "
            "early_stopping off."
        )
    training, validation = map(np.sort, np.split(rng.permutation(rows), [n_training]))
    return examples._replace(training=training, validation=validation)


def given_split(examples: Examples, cv: Any, X: Any, y: Any, groups: Any) -> Examples:
    """Train on one side of a splitter's last split, and hold out the other."""
    splits = list(check_cv(cv).split(X, y, groups))
    everything = np.arange(len(examples.weights))
    sides = [
        np.intersect1d(everything[side], examples.training)
        for side in (splits[-1] if splits else ())
    ]
    if not sides or not all(map(len, sides)):
        raise ValueError(
            f"cv={cv!r:.80} leaves no row with a weight to train or to validate on. "
            "Give a splitter whose last split has rows on both sides."
        )
    return examples._replace(training=sides[0], validation=sides[1])


def count_rows(inputs: Any) -> int:
    """Return the length of a sparse matrix, or of anything else."""
    return inputs.shape[0] if sparse.issparse(inputs) else len(inputs)


def take(matrix: Any, rows: np.ndarray) -> np.ndarray:
    """Return some rows of a dense or sparse matrix, as a dense one."""
    return matrix[rows].toarray() if sparse.issparse(matrix) else matrix[rows]
