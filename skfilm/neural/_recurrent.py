"""Recurrent networks on raw text."""

from dataclasses import dataclass

from skfilm.neural._classifier import KerasClassifierBase
from skfilm.neural._recurrent_network import RecurrentNetwork
from skfilm.neural._regressor import KerasRegressorBase


@dataclass(eq=False, repr=False)
class KerasRNNClassifier(RecurrentNetwork, KerasClassifierBase):
    """A recurrent network that classifies raw text, with any numeric columns beside it.

    X is a sequence of texts, or a frame or array with one column of text, such as a
    ``ColumnTransformer`` gives. Words are embedded, read by a GRU or LSTM, and pooled
    into one vector. The other columns go through a dense branch, and join that vector
    before the last dense layers. Unknown words are skipped, and padding changes no
    result.

    Targets, and the parameters that are not listed here, are those of
    :class:`KerasDenseClassifier`.

    Parameters
    ----------
    text_column : str or int, optional
        By default the synopsis, or else the one column that holds text. The others must
        hold finite numbers.
    cell : {"gru", "lstm"}, default="gru"
        The recurrent unit.
    units : int, default=64
        The width of its state, in each direction.
    bidirectional : bool, default=True
        Whether the text is also read backwards.
    pooling : {"last", "mean", "max", "attention"}, default="attention"
        How the states at each word become one vector.
    embedding_size : int, default=64
        The width of the word vectors, if they are learnt.
    vectors : KeyedVectors, path or str, optional
        Pretrained word vectors, as for :class:`Word2VecMean`. By default they are
        learnt.
    freeze_vectors : bool, default=True
        Whether pretrained vectors stay as they are.
    max_words : int, default=20000
        The size of the vocabulary: the commonest training words, and then, if there is
        room, the first words of frozen ``vectors``.
    max_length : int, default=200
        How many known words of a text are read.
    spatial_dropout : float, default=0.2
        The share of the word vectors' dimensions that is dropped throughout a training
        text.
    word_dropout : float, default=0.0
        The share of whole words that is dropped from a training text.
    branch_layer_sizes : sequence of int, default=(100,)
        The dense layers of the numeric columns.
    hidden_layer_sizes : sequence of int, default=(64,)
        The dense layers after the pooling and the join.
    epochs : int, optional
        The passes over the rows. By default up to 10, with early stopping.

    Attributes
    ----------
    classes_ : ndarray
        The classes, or the column numbers of a multi-label target.
    vocabulary_ : dict
        Each known word's row in the embedding.
    numeric_columns_ : list
        The columns of the dense branch.
    history_ : dict of lists
        ``loss``, and ``val_loss`` if rows were held out, for each epoch.
    model_ : keras.Model
        The fitted network.

    Examples
    --------
    >>> from skfilm import KerasRNNClassifier
    >>> synopses = ["A ghost haunts a house.", "Two strangers fall in love."]
    >>> model = KerasRNNClassifier(random_state=0).fit(synopses, ["Horror", "Romance"])
    >>> model.predict(["The ghost in the house"]).tolist()
    ['Horror']
    """


@dataclass(eq=False, repr=False)
class KerasRNNRegressor(RecurrentNetwork, KerasRegressorBase):
    """A recurrent network that predicts numbers from raw text and any numeric columns.

    The input and the network's parameters are those of :class:`KerasRNNClassifier`. The
    target and ``loss`` are those of :class:`KerasDenseRegressor`.

    Parameters
    ----------
    text_column : str or int, optional
        By default the synopsis, or else the one column that holds text. The others must
        hold finite numbers.

    Attributes
    ----------
    vocabulary_ : dict
        Each known word's row in the embedding.
    history_ : dict of lists
        ``loss``, and ``val_loss`` if rows were held out, for each epoch.
    model_ : keras.Model
        The fitted network.

    Examples
    --------
    >>> import pandas as pd
    >>> from skfilm import KerasRNNRegressor
    >>> films = pd.DataFrame({"synopsis": ["A heist.", "A wedding."], "sequel": [1, 0]})
    >>> KerasRNNRegressor(epochs=2).fit(films, [7.1, 5.8]).predict(films).shape
    (2,)
    """
