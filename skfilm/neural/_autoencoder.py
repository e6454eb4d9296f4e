"""A dense code for wide binary input."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import check_array, check_scalar
from sklearn.utils.validation import check_is_fitted

from skfilm.neural._backend import keras
from skfilm.neural._dense import MatrixNetwork
from skfilm.neural._layers import dense_layer, hidden_layers
from skfilm.neural._rows import Examples


@dataclass(eq=False, repr=False)
class Autoencoder(ClassNamePrefixFeaturesOutMixin, TransformerMixin, MatrixNetwork):
    """Compress wide binary input, such as genres or a bag of words, to a dense code.

    One hidden layer learns to reproduce the input, which may be sparse, and
    ``transform`` returns that layer. The training parameters, from ``epochs`` to
    ``verbose``, are those of :class:`KerasDenseClassifier`.

    Parameters
    ----------
    n_components : int, default=32
        The width of the code.
    activation : str, default="sigmoid"
        The activation of the code.
    output_activation : str, default="sigmoid"
        The activation of the reconstruction. Use ``"linear"`` for input outside 0 to 1.
    loss : str or keras.losses.Loss, default="mse"
        ``"binary_crossentropy"`` learns sparse binary input in fewer epochs.
    dropout : float, default=0.0
        The share of the code that is dropped in training.

    Attributes
    ----------
    history_ : dict of lists
        ``loss``, and ``val_loss`` if rows were held out, for each epoch.
    model_ : keras.Model
        The fitted network, whose two layers are the models ``encoder`` and ``decoder``.

    Examples
    --------
    >>> from skfilm import Autoencoder
    >>> genres = [[1, 1, 0, 0], [0, 0, 1, 1], [1, 0, 0, 1]]
    >>> Autoencoder(2, epochs=5, random_state=0).fit_transform(genres).shape
    (3, 2)
    """

    n_components: int = 32
    _: KW_ONLY
    activation: str = "sigmoid"
    output_activation: str = "sigmoid"
    loss: str | keras.losses.Loss = "mse"
    dropout: float = 0.0

    def fit(
        self,
        X: Any,
        y: Any = None,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Learn to reproduce X.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_samples, n_features)
            The rows to compress.
        y : ignored
        sample_weight : array-like of shape (n_samples,), optional
            Each row's weight in the loss.
        groups : array-like of shape (n_samples,), optional
            For ``cv``.

        Returns
        -------
        self
        """
        return super().fit(X, y, sample_weight, groups)

    def partial_fit(
        self, X: Any, y: Any = None, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Train for one pass over these rows. The arguments are those of `fit`."""
        return super().partial_fit(X, y, sample_weight)

    def transform(self, X: Any) -> np.ndarray:
        """Return each row's code, of shape (n_samples, n_components)."""
        return self._outputs(X, "encoder")

    def inverse_transform(self, X: ArrayLike) -> np.ndarray:
        """Return the rows that codes stand for, of shape (n_samples, n_features)."""
        check_is_fitted(self)
        codes = check_array(X, dtype=np.float32)
        if codes.shape[1] != self._n_features_out:
            raise ValueError(
                f"X has {codes.shape[1]} columns, but a code has "
                f"{self._n_features_out}. Give the output of transform."
            )
        return self._forward(codes, "decoder")

    def _encode_targets(
        self, inputs: Any, y: Any, weights: np.ndarray, *, reset: bool
    ) -> Any:
        return inputs

    def _make_loss(self, examples: Examples) -> Any:
        return self.loss

    def _build_model(self, examples: Examples, seeds: Iterator[int]) -> keras.Model:
        n_features = examples.inputs.shape[1]
        self._n_features_out = int(self.n_components)
        rows, codes = (
            keras.Input((n_features,)),
            keras.Input((self._n_features_out,)),
        )
        encoded = hidden_layers(
            rows,
            [self.n_components],
            seeds,
            activation=self.activation,
            dropout=self.dropout,
        )
        decoded = dense_layer(
            n_features, next(seeds), activation=self.output_activation
        )(codes)
        encoder = keras.Model(rows, encoded, name="encoder")
        decoder = keras.Model(codes, decoded, name="decoder")
        return keras.Model(rows, decoder(encoder(rows)))

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_scalar(self.n_components, "n_components", Integral, min_val=1)
