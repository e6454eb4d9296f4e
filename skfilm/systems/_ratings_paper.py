"""The published model of the public's rating, from the synopsis and genres."""

from typing import Any

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from skfilm.compose._features import FilmFeatures
from skfilm.neural._autoencoder import Autoencoder
from skfilm.neural._dense import KerasDenseRegressor
from skfilm.neural._recurrent import KerasRNNRegressor
from skfilm.systems._branches import own_branch
from skfilm.table._columns import FilmColumns
from skfilm.table._present import Present
from skfilm.table._schema import PREPRODUCTION_COLUMNS
from skfilm.table._validation import as_column_names
from skfilm.tabular._labels import MultiLabelBinarizer
from skfilm.text._cleaner import TextCleaner
from skfilm.text._word2vec import Word2VecMean


def paper_steps(
    network: str,
    vectors: Any,
    encoders: list[tuple[str, Any, Any]],
    unused: tuple[str, ...],
    random_state: Any,
    verbose: bool,
    include: Any = (),
    memory: Any = None,
) -> list[tuple[str, Any]]:
    """Return ``columns``, ``features`` and ``model``."""
    common = {"random_state": random_state, "verbose": verbose}
    training = {"batch_size": 64, "early_stopping": True, "dropout": 0.3, **common}
    cleaner = TextCleaner(strip_accents=True, min_length=4, keep_digits=False)
    genres: Any = MultiLabelBinarizer()
    model: Any = KerasDenseRegressor((128, 32), **training)
    text: Any
    if network == "autoencoder":
        if vectors is not None:
            raise ValueError("vectors= needs network='word2vec' or 'rnn'.")
        words = CountVectorizer(analyzer=str.split, binary=True, min_df=11)
        code = Autoencoder(
            128,
            loss="binary_crossentropy",
            activation="linear",
            epochs=8,
            batch_size=128,
            **common,
        )
        text = _scaled(clean=cleaner, words=words, code=code)
        code = Autoencoder(
            96, dropout=0.5, epochs=60, validation_fraction=0.2, **common
        )
        genres = _scaled(labels=genres, code=code)
    elif network == "word2vec":
        mean_vector = Word2VecMean(
            300, vectors=vectors, refine=False, stop_words=False, window=5, **common
        )
        text = _scaled(clean=TextCleaner(), vectors=mean_vector)
    elif network == "rnn":
        text = "passthrough"
        model = KerasRNNRegressor(cell="lstm", vectors=vectors, patience=1, **training)
    else:
        raise ValueError(
            f"network must be 'autoencoder', 'word2vec' or 'rnn', not {network!r}."
        )
    read = {"synopsis", "genres", "poster"}.difference(unused)
    branches = [
        ("text", text, Present("synopsis")),
        ("labels", genres, Present("genres")),
        *encoders,
        own_branch(include, read),
    ]
    wanted = read.union(as_column_names(include))
    columns = FilmColumns(
        include=include,
        exclude=[c for c in PREPRODUCTION_COLUMNS if c not in wanted],
        match_names=False,
    )
    features = FilmFeatures(branches, memory=memory)
    return [("columns", columns), ("features", features), ("model", model)]


def _scaled(**steps: Any) -> Pipeline:
    return Pipeline([*steps.items(), ("scale", StandardScaler())])
