"""Feed-forward networks on numeric input."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.utils import Tags, check_scalar
from sklearn.utils.validation import validate_data

from skfilm.neural._backend import keras
from skfilm.neural._base import KerasEstimator
from skfilm.neural._classifier import KerasClassifierBase
from skfilm.neural._layers import hidden_layers, scale_large_columns
from skfilm.neural._regressor import KerasRegressorBase
from skfilm.neural._rows import Examples

# Rows go to TensorFlow, and sparse ones are made dense, 8 MB at a time.
_CELLS_PER_CALL = 2**21
# A processor rounds the rows that fill its vectors and tiles otherwise than those left
# over. This many fill them all, at widths of 4, 6, 8, 12, 16 or 24.
_ROWS_PER_BLOCK = 48


class MatrixNetwork(KerasEstimator):
    """A network that takes a dense or sparse matrix of numbers."""

    def _prepare(self, X: Any, *, reset: bool) -> Any:
        return validate_data(
            self, X, reset=reset, accept_sparse="csr", dtype=np.float32, order="C"
        )

    def _rows_per_call(self, inputs: Any) -> int:
        return int(np.clip(_CELLS_PER_CALL // inputs.shape[1], self.batch_size, 4096))

    def _prediction_calls(self, inputs: Any, rows: np.ndarray) -> list[np.ndarray]:
        """Repeat rows to fill whole blocks, so that a row's place can't matter."""
        rows = np.resize(rows, len(rows) + -len(rows) % _ROWS_PER_BLOCK)
        size = _ROWS_PER_BLOCK * max(self._rows_per_call(inputs) // _ROWS_PER_BLOCK, 1)
        return np.split(rows, range(size, len(rows), size))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


@dataclass(eq=False, repr=False, kw_only=True)
class HiddenLayers(KerasEstimator):
    """The parameters of a stack of dense layers."""

    hidden_layer_sizes: int | Sequence[int] = (100,)
    activation: str = "relu"
    batch_norm: bool = False
    dropout: float = 0.0
    l2: float = 0.0

    def _hidden_layers(
        self,
        features: Any,
        seeds: Iterator[int],
        sizes: int | Sequence[int] | None = None,
    ) -> Any:
        sizes = self.hidden_layer_sizes if sizes is None else sizes
        return hidden_layers(
            features,
            np.atleast_1d(sizes).tolist(),
            seeds,
            activation=self.activation,
            batch_norm=self.batch_norm,
            dropout=self.dropout,
            l2=self.l2,
        )

    def _check_parameters(self) -> None:
        super()._check_parameters()
        for size in np.atleast_1d(self.hidden_layer_sizes):
            check_scalar(size, "hidden_layer_sizes", Integral, min_val=1)
        check_scalar(
            self.dropout,
            "dropout",
            Real,
            min_val=0,
            max_val=1,
            include_boundaries="left",
        )
        check_scalar(self.l2, "l2", Real, min_val=0)


@dataclass(eq=False, repr=False)
class _DenseNetwork(MatrixNetwork, HiddenLayers):
    hidden_layer_sizes: int | Sequence[int] = (100,)

    def _build_model(self, examples: Examples, seeds: Iterator[int]) -> keras.Model:
        features = keras.Input((examples.inputs.shape[1],))
        scaled = scale_large_columns(features, examples.inputs, examples.training)
        hidden = self._hidden_layers(scaled, seeds)
        return keras.Model(features, self._output_layer(hidden, examples, next(seeds)))


@dataclass(eq=False, repr=False)
class KerasDenseClassifier(_DenseNetwork, KerasClassifierBase):
    """A feed-forward network for binary, multi-class and multi-label targets.

    X is a dense or sparse matrix with no missing values; the network standardises
    columns of large numbers. Labels may be of any type; a multi-label target is an
    indicator matrix.

    Parameters
    ----------
    hidden_layer_sizes : sequence of int, default=(100,)
        The width of each hidden layer.
    activation : str, default="relu"
        ``"prelu"``, or the name of a Keras activation.
    batch_norm : bool, default=False
        Whether to normalise each hidden layer before its activation.
    dropout : float, default=0.0
        The share of each hidden layer that is dropped in training.
    l2 : float, default=0.0
        The loss gains ``l2`` times the sum of the squared weights.
    class_weight : "balanced", dict or list of dicts, optional
        Weights of the classes. With a multi-label target they weigh each label's 0 and
        1, and a list gives a dict for each label.
    epochs : int, optional
        The passes over the rows. By default up to 50, with early stopping.
    batch_size : int, default=32
        The most rows in a gradient step.
    optimizer : str or keras.optimizers.Optimizer, default="adam"
        A Keras name, or an optimiser to copy, with its own learning rate.
    learning_rate : float, default=0.001
        The learning rate of an optimiser given by name.
    early_stopping : bool or "auto", default="auto"
        Whether to stop once the held-out loss no longer falls, and keep the best
        weights. ``"auto"`` does so if you give ``cv``, or 50 rows or more and no
        ``epochs``. It then also pulls the output towards the base rate, as far as the
        held-out rows show it to be too sure.
    validation_fraction : float, optional
        The share of rows, chosen at random, that is held out to give ``val_loss``. By
        default none, or with early stopping a tenth; ``"auto"`` takes up to a fifth,
        to reach 200 rows.
    cv : int, splitter or list of (train, test), optional
        Its last split gives the rows to train on and to hold out, in place of
        ``validation_fraction``: ``10`` for the last tenth, ``TemporalSplit()`` for the
        latest films, or a ``PredefinedSplit``.
    patience : int, default=5
        How many epochs ``early_stopping`` waits for a better loss.
    callbacks : list of keras.callbacks.Callback, optional
        They see ``loss`` and ``val_loss``. One that acts on every batch slows training.
    warm_start : bool, default=False
        Whether ``fit`` goes on training the fitted network, with a new optimiser.
    random_state : int or RandomState, optional
        Seeds the weights, dropout, the order of the rows and the validation rows.
    verbose : bool, default=False
        Whether to show a progress bar.

    Attributes
    ----------
    classes_ : ndarray
        The classes, or the column numbers of a multi-label target.
    history_ : dict of lists
        ``loss``, and ``val_loss`` if rows were held out, for each epoch.
    model_ : keras.Model
        The fitted network.

    Examples
    --------
    >>> from skfilm import KerasDenseClassifier
    >>> X, y = [[-2.0], [-1.0], [1.0], [2.0]], ["flop", "flop", "hit", "hit"]
    >>> KerasDenseClassifier(random_state=0).fit(X, y).predict([[-3.0], [3.0]]).tolist()
    ['flop', 'hit']
    """


@dataclass(eq=False, repr=False)
class KerasDenseRegressor(_DenseNetwork, KerasRegressorBase):
    """A feed-forward network for one or several numeric targets.

    The target is standardised for training, so it may be in any unit; ``history_`` is
    on that standard scale. Other parameters are those of :class:`KerasDenseClassifier`,
    except ``class_weight``.

    Parameters
    ----------
    hidden_layer_sizes : sequence of int, default=(100,)
        The width of each hidden layer.
    loss : str or keras.losses.Loss, default="mse"
        A Keras loss, such as ``"mae"`` or ``"huber"``.

    Attributes
    ----------
    history_ : dict of lists
        ``loss``, and ``val_loss`` if rows were held out, for each epoch.
    model_ : keras.Model
        The fitted network.
    target_scaler_ : StandardScaler
        The scale of the target. A ``warm_start`` keeps it.

    Examples
    --------
    >>> from skfilm import KerasDenseRegressor
    >>> X, y = [[-1.0], [0.0], [1.0]], [100, 200, 300]
    >>> model = KerasDenseRegressor(epochs=200, random_state=0).fit(X, y)
    >>> model.predict([[1.0]]).round(-2)
    array([300.])
    """
