"""The network behind the recurrent classifier and regressor."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Integral
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from sklearn.utils import check_scalar

from skfilm.neural._backend import keras
from skfilm.neural._dense import HiddenLayers
from skfilm.neural._layers import scale_large_columns
from skfilm.neural._rows import Examples
from skfilm.neural._sequence_layers import (
    CELLS,
    POOLINGS,
    Pooling,
    Recurrence,
    TrimPadding,
)
from skfilm.neural._sequences import Sequences, Texts, encode, learn_vocabulary
from skfilm.pretrained._word_vectors import (
    SharedVectorsMixin,
    VectorSource,
    find_rows,
    load_vectors,
)
from skfilm.table._text_columns import holds_text
from skfilm.table._validation import TableInputMixin, as_frame, is_polars
from skfilm.table._words import Tokenizer

# Texts are sorted by length within groups of this many batches: enough to leave little
# padding, and few enough that each epoch brings different texts together.
_BATCHES_SORTED_TOGETHER = 32


@dataclass(eq=False, repr=False)
class RecurrentNetwork(SharedVectorsMixin, TableInputMixin, HiddenLayers):
    """Text through a recurrent branch, numbers through a dense one, and both joined."""

    text_column: str | int | None = None
    _: KW_ONLY
    cell: str = "gru"
    units: int = 64
    bidirectional: bool = True
    pooling: str = "attention"
    embedding_size: int = 64
    vectors: "VectorSource | None" = None
    freeze_vectors: bool = True
    max_words: int = 20_000
    max_length: int = 200
    spatial_dropout: float = 0.2
    word_dropout: float = 0.0
    branch_layer_sizes: int | Sequence[int] = (100,)
    hidden_layer_sizes: int | Sequence[int] = (64,)

    _default_epochs: ClassVar[int] = 10

    def _prepare(self, X: Any, *, reset: bool) -> Texts:
        if is_polars(X) and len(X.shape) == 2 and any(d.is_object() for d in X.dtypes):
            # What set_output makes of numbers beside text. polars converts it badly.
            X = pd.DataFrame(X.to_numpy(), columns=X.columns)
        table = as_frame(X)
        if not len(table):
            raise ValueError("X has 0 rows. Give at least one text.")
        if reset:
            self._learn_columns(table)
        text, numbers = self._split_columns(table)
        texts = Tokenizer().split_column(text if table.shape[1] > 1 else X)
        return Texts(texts, numbers)

    def _encode(self, inputs: Texts) -> Sequences:
        return encode(inputs, self.vocabulary_, self.max_length)

    def _learn_columns(self, table: pd.DataFrame) -> None:
        names = table.columns.tolist()
        self.text_column_ = self.text_column
        if len(names) == 1 or self.text_column is None:
            self.text_column_ = _find_text_column(table)
        self.numeric_columns_ = [name for name in names if name != self.text_column_]
        self.n_features_in_ = len(names)
        self.__dict__.pop("feature_names_in_", None)
        if all(isinstance(name, str) for name in names):
            self.feature_names_in_ = np.array(names, dtype=object)

    def _split_columns(self, table: pd.DataFrame) -> tuple[pd.Series, np.ndarray]:
        if table.shape[1] == 1 and not self.numeric_columns_:
            return table.iloc[:, 0], np.empty((len(table), 0))
        if self.text_column_ not in table:
            raise ValueError(
                f"X has no column {self.text_column_!r}; it has "
                f"{table.columns[:8].tolist()}. Set text_column to the one that holds "
                "the text."
            )
        if isinstance(table.columns, pd.RangeIndex) and (
            table.shape[1] != self.n_features_in_
        ):
            raise ValueError(
                f"X has {table.shape[1]} features, but {type(self).__name__} is "
                f"expecting {self.n_features_in_} features as input."
            )
        if absent := [name for name in self.numeric_columns_ if name not in table]:
            raise ValueError(
                f"X lacks the columns {absent[:8]}, which fit used. Add them."
            )
        return table[self.text_column_], _finite_numbers(table[self.numeric_columns_])

    def _batch(
        self, inputs: Sequences, rows: np.ndarray, rng: np.random.Generator | None
    ) -> Any:
        words = inputs.padded(rows)
        return (words, inputs.numbers[rows]) if self.numeric_columns_ else words

    def _rows_per_call(self, inputs: Sequences) -> int:
        return max(self.batch_size, 128)

    def _order(
        self, inputs: Sequences, rows: np.ndarray, rng: np.random.Generator | None
    ) -> list[np.ndarray]:
        """Batch texts of like length, as a batch takes as long as its longest."""
        if rng:
            rows = rng.permutation(rows)
        group = np.arange(len(rows)) // (_BATCHES_SORTED_TOGETHER * self.batch_size)
        batches = super()._order(
            inputs, rows[np.lexsort((inputs.lengths[rows], group))], None
        )
        return [batches[i] for i in rng.permutation(len(batches))] if rng else batches

    def _build_model(self, examples: Examples, seeds: Iterator[int]) -> keras.Model:
        self._learn_vocabulary([examples.inputs.words[i] for i in examples.training])
        sources = [keras.Input((None,), dtype="int32")]
        words, lengths = TrimPadding()(sources[0])
        vectors = self._embedding(next(seeds))(words)
        if self.spatial_dropout:
            vectors = keras.layers.SpatialDropout1D(
                float(self.spatial_dropout), seed=next(seeds)
            )(vectors)
        if self.word_dropout:
            vectors = keras.layers.Dropout(
                float(self.word_dropout), (None, None, 1), seed=next(seeds)
            )(vectors)
        directions = 2 if self.bidirectional else 1
        states = Recurrence(self.cell, int(self.units), directions, next(seeds))(
            vectors, lengths
        )
        features = Pooling(self.pooling, next(seeds))(states, lengths)
        if self.numeric_columns_:
            sources.append(keras.Input((len(self.numeric_columns_),)))
            scaled = scale_large_columns(
                sources[1], examples.inputs.numbers, examples.training
            )
            branch = self._hidden_layers(scaled, seeds, self.branch_layer_sizes)
            features = keras.layers.Concatenate()([features, branch])
        seed = next(seeds)
        outputs = self._output_layer(
            self._hidden_layers(features, seeds), examples, seed
        )
        return keras.Model(sources if self.numeric_columns_ else sources[0], outputs)

    def _learn_vocabulary(self, texts: list[list[str]]) -> None:
        if not any(texts) and not self.numeric_columns_:
            raise ValueError(
                "Every text is empty, so there is nothing to learn from. Check "
                "text_column."
            )
        vectors = None if self.vectors is None else load_vectors(self.vectors)
        self.vocabulary_ = learn_vocabulary(
            texts, self.max_words, vectors, fill=self.freeze_vectors
        )

    def _embedding(self, seed: int) -> keras.layers.Layer:
        n_rows = len(self.vocabulary_) + 1  # Row 0 is for the padding.
        if self.vectors is None:
            start = keras.initializers.RandomUniform(seed=seed)
            return keras.layers.Embedding(n_rows, int(self.embedding_size), start)
        pretrained = load_vectors(self.vectors)
        matrix = np.zeros((n_rows, pretrained.vector_size), dtype=np.float32)
        matrix[1:] = pretrained.vectors[find_rows(pretrained, self.vocabulary_)]
        return keras.layers.Embedding(
            *matrix.shape, "zeros", weights=matrix, trainable=not self.freeze_vectors
        )

    def _check_parameters(self) -> None:
        super()._check_parameters()
        for name, choices in (("cell", tuple(CELLS)), ("pooling", POOLINGS)):
            if (choice := getattr(self, name)) not in choices:
                raise ValueError(
                    f"{name}={choice!r} is not known. Use one of {choices}."
                )
        for name in ("units", "embedding_size", "max_words", "max_length"):
            check_scalar(getattr(self, name), name, Integral, min_val=1)


def _find_text_column(table: pd.DataFrame) -> Any:
    """Return the synopsis, under any branch's prefix, or else the first text."""
    names = table.columns.tolist()
    found = [name for name in names if str(name).split("__")[-1] == "synopsis"]
    if len(names) > 1 and not found:
        others = table.select_dtypes(exclude=["number", "bool"])
        found = others.columns[holds_text(others.to_numpy(object))].tolist()
        if not found:
            raise ValueError(
                f"None of the {len(names)} columns of X holds text. Pass the synopsis "
                "through as it is, or use a dense network."
            )
    return (found or names)[0]


def _finite_numbers(table: pd.DataFrame) -> np.ndarray:
    remedy = "Every column but text_column must hold finite numbers: {} it, or drop it."
    others = table.select_dtypes(exclude=["number", "bool"])
    is_date = np.array([dtype.kind == "M" for dtype in others.dtypes], dtype=bool)
    if (is_wrong := holds_text(others.to_numpy(object)) | is_date).any():
        name = others.columns[is_wrong.argmax()]
        raise ValueError(
            f"Column {name!r} holds values such as {others[name].iloc[0]!r:.60}. "
            + remedy.format("encode")
        )
    with np.errstate(over="ignore"):
        numbers = table.to_numpy(dtype=np.float32, na_value=np.nan)
    if not np.isfinite(numbers).all():
        name = table.columns[np.isfinite(numbers).all(axis=0).argmin()]
        raise ValueError(
            f"Column {name!r} holds NaN or infinity. " + remedy.format("impute")
        )
    return numbers
