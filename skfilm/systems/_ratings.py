"""The model of the public's mean rating."""

from collections.abc import Sequence
from typing import Any

from sklearn.pipeline import Pipeline

from skfilm.compose._features import FilmFeatures
from skfilm.compose._film_regressor import FilmRegressor
from skfilm.learners._tree_kernel import TreeKernelRegressor
from skfilm.systems._branches import (
    TIME,
    dated_makers,
    encoder_branches,
    label_columns,
    number_columns,
    own_branch,
    unused_columns,
)
from skfilm.table._columns import FilmColumns
from skfilm.table._present import Present
from skfilm.table._time import MARGIN_DAYS
from skfilm.tabular._calendar import ReleaseCalendar
from skfilm.tabular._labels import MultiLabelBinarizer
from skfilm.tabular._numbers import FilmNumbers
from skfilm.tabular._past_effects import PastEffects
from skfilm.tabular._track_record import TrackRecord

_CREDIT_WEIGHTS = {
    "directors": 0.8,
    "writers": 0.8,
    "cast": 1.4,
    "studios": 1.0,
    "genres": 1.0,
    "countries": 1.0,
    "languages": 1.0,
    "certificate": 1.0,
}


def make_rating_regressor(
    recipe: str = "default",
    *,
    network: str = "autoencoder",
    vectors: Any = None,
    include: str | Sequence[str] = (),
    margin_days: int = MARGIN_DAYS,
    text_encoder: Any = None,
    poster_encoder: Any = None,
    memory: Any = None,
    n_jobs: int | None = None,
    random_state: Any = 0,
    verbose: bool = False,
) -> Pipeline:
    """Make a model of the public's mean rating of a film that nobody has seen yet.

    X is a film table, of which only the columns known before release are read, and y is
    the mean rating.

    Parameters
    ----------
    recipe : {"default", "paper"}, default="default"
        Track records and the effects of names and words into boosted trees and kernel
        ridge, or the published system, which reads only the synopsis and genres.
    network : {"autoencoder", "word2vec", "rnn"}, default="autoencoder"
        How the published system reads the synopsis: as a compressed bag of words, as
        its mean word vector, or through an LSTM with attention.
    vectors : KeyedVectors, path or str, default=None
        Pretrained word vectors for ``"word2vec"`` and ``"rnn"``, as in `Word2VecMean`.
        By default they are learnt from the training synopses.
    include : str or sequence of str, default=()
        Columns of your own to learn from: numbers, categories or lists.
    margin_days : int, default=30
        How long after its release a film's rating counts as known.
    text_encoder : transformer, default=None
        Adds features from the synopsis, such as ``SentenceEncoder()``.
    poster_encoder : transformer, default=None
        Adds features from the poster, such as ``ImageEmbedder()``.
    memory : str or joblib.Memory, default=None
        Where to cache fitted features, for searches over the learner's parameters.
    n_jobs : int, default=None
        The number of threads for the trees.
    random_state : int, RandomState or None, default=0
        Seeds the model.
    verbose : bool, default=False
        Whether to show progress.

    Returns
    -------
    Pipeline
        The default is ``columns``, then ``model``, which holds ``features`` and
        ``learner``. The paper's is ``columns``, ``features`` and ``model``.

    Examples
    --------
    >>> from skfilm import make_rating_regressor
    >>> from skfilm.datasets import make_films
    >>> films = make_films(100)
    >>> past, slate = films[:97], films[97:]
    >>> make_rating_regressor().fit(past, past["rating"]).predict(slate).shape
    (3,)
    """
    encoders = encoder_branches(text_encoder, poster_encoder)
    unused = unused_columns(poster_encoder)
    if recipe == "paper":
        # Imported here, as it loads TensorFlow.
        from skfilm.systems._ratings_paper import paper_steps

        steps = paper_steps(
            network, vectors, encoders, unused, random_state, verbose, include, memory
        )
        return Pipeline(steps)
    if recipe != "default":
        raise ValueError(f"recipe must be 'default' or 'paper', not {recipe!r}.")
    if network != "autoencoder" or vectors is not None:
        raise ValueError("network= and vectors= need recipe='paper'.")

    names = PastEffects(_CREDIT_WEIGHTS, margin_days=margin_days)
    words = PastEffects({"synopsis": 1.5}, margin_days=margin_days)
    features = FilmFeatures(
        [
            ("numbers", FilmNumbers(), number_columns),
            ("labels", MultiLabelBinarizer(10, max_labels=24), label_columns),
            ("calendar", ReleaseCalendar(), Present("release_date")),
            ("history", TrackRecord(margin_days=margin_days), dated_makers),
            ("names", names, Present(*_CREDIT_WEIGHTS, *TIME)),
            ("text", words, Present("synopsis", *TIME)),
            own_branch(include),
            *encoders,
        ],
        memory=memory,
    )
    # Ratings have a long low tail, so a robust loss would aim above their mean.
    learner = TreeKernelRegressor(
        learning_rate=0.035,
        num_leaves=31,
        C=1.0,
        kernel_share=0.6,
        huber_delta=None,
        max_kernel_rows=6000,
        n_jobs=n_jobs,
        random_state=random_state,
    )
    model = FilmRegressor(features, learner=learner, half_life=12, verbose=verbose)
    columns = FilmColumns(include=include, exclude=unused)
    return Pipeline([("columns", columns), ("model", model)])
