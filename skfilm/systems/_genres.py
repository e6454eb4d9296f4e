"""Genres from a synopsis and, if they are there, a film's other columns."""

from collections.abc import Sequence
from typing import Any

from sklearn.base import BaseEstimator
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from skfilm.compose._features import FilmFeatures
from skfilm.learners._genre_blender import GenreBlender
from skfilm.learners._genre_scores import GenreScores
from skfilm.learners._threshold import MultiLabelThresholdClassifier
from skfilm.systems._branches import encoder_branches, own_branch
from skfilm.table._columns import FilmColumns
from skfilm.table._present import Present
from skfilm.table._schema import STAGE_COLUMNS
from skfilm.table._validation import as_column_names
from skfilm.tabular._labels import MultiLabelBinarizer
from skfilm.text._cleaner import TextCleaner
from skfilm.text._terms import TermWeights
from skfilm.text._word2vec import Word2VecMean

_PEOPLE = ("directors", "writers", "cast")
_ORIGIN = ("studios", "countries", "languages")
_NUMBERS = ("year", "runtime")


def make_genre_classifier(
    language: str = "auto",
    *,
    recipe: str = "default",
    include: str | Sequence[str] = (),
    text_encoder: BaseEstimator | None = None,
    poster_encoder: BaseEstimator | None = None,
    memory: Any = None,
    n_jobs: int | None = None,
    random_state: Any = 0,
    verbose: bool = False,
) -> Pipeline:
    """Build a classifier that gives every film one or more genres.

    X is a sequence of synopses or a film table, whose ``genres`` column is never read.
    y is an indicator matrix, such as :class:`MultiLabelBinarizer` gives; if it is a
    frame, ``classes_`` holds its genres' names.
    ``predict_proba`` returns one array, films by genres, and ``score`` is
    micro-averaged F1.

    Parameters
    ----------
    language : str, default="auto"
        Whose stop words the paper recipe removes, as in :class:`TextCleaner`. The
        default recipe keeps every word, and reads any language alike.
    recipe : {"default", "paper"}, default="default"
        ``"default"`` blends linear models of the synopsis and of whichever of title,
        people, studios, countries, languages, year and runtime the table has, and tunes
        a cut-off for each genre. ``"paper"`` is Wang and Wang's system: the synopsis's
        mean CBOW vector through a 600-200-n network.
    include : str or sequence of str, default=()
        Further columns to read: numbers, categories or lists.
    text_encoder : transformer, default=None
        One more view of the synopsis, such as :class:`SentenceEncoder`.
    poster_encoder : transformer, default=None
        A view of the ``poster`` column, such as :class:`ImageEmbedder`.
    memory : str or joblib.Memory, default=None
        Where to cache the fitted features, for a search over ``model``'s parameters.
    n_jobs : int, default=None
        How many branches of ``features`` to compute at once.
    random_state : int, RandomState or None, default=0
        Seeds every step.
    verbose : bool, default=False
        Show progress.

    Returns
    -------
    Pipeline
        With the steps ``columns``, ``features`` and ``model``, which is a
        :class:`MultiLabelThresholdClassifier`.

    Examples
    --------
    >>> from skfilm import MultiLabelBinarizer, make_genre_classifier
    >>> from skfilm.datasets import make_films
    >>> films, genres = make_films(200), MultiLabelBinarizer()
    >>> y = genres.fit_transform(films["genres"])
    >>> model = make_genre_classifier().fit(films["synopsis"], y)
    >>> genres.inverse_transform(model.predict(["A ghost, a demon, a haunted cabin"]))
    [['Horror']]
    """
    encoders = encoder_branches(text_encoder, poster_encoder)
    read = {"synopsis", *(column for _, _, column in encoders)}
    if recipe == "default":
        read |= {"title", *_PEOPLE, *_ORIGIN, *_NUMBERS}
        views = [*encoders, own_branch(include, read)]
        branches, model = _default(language, views, random_state)
    elif recipe == "paper":
        views = [*encoders, own_branch(include, read)]
        branches, model = _paper(language, views, random_state, verbose)
    else:
        raise ValueError(f"recipe must be 'default' or 'paper', not {recipe!r}.")
    included = [*read & {"title"}, *as_column_names(include)]
    if "genres" in included:
        raise ValueError("include names 'genres', which is what the model predicts.")
    unread = sorted(set(STAGE_COLUMNS["preproduction"]) - read - set(included))
    columns = FilmColumns(include=included, exclude=unread, match_names=False)
    features = FilmFeatures(
        branches,
        drop_repeats=True,
        as_frame=recipe == "default",
        memory=memory,
        n_jobs=n_jobs,
        verbose=verbose,
    )
    model.set_params(at_least_one=True, drop_repeats=True, random_state=random_state)
    return Pipeline([("columns", columns), ("features", features), ("model", model)])


def _default(
    language: str, views: list[Any], seed: Any
) -> tuple[list[Any], BaseEstimator]:
    def scored(**steps: Any) -> Pipeline:
        return Pipeline([*steps.items(), ("scores", GenreScores(random_state=seed))])

    def text() -> Pipeline:
        cleaner = TextCleaner(
            language, stop_words=False, strip_accents=True, min_length=1
        )
        return scored(cleaner=cleaner, terms=TermWeights())

    def names() -> Pipeline:
        return scored(labels=MultiLabelBinarizer(2, sparse_output=True))

    # Clipped, so that next year's films are read like last year's; 0 means blank.
    numbers = scored(
        fill=SimpleImputer(strategy="median"), scale=MinMaxScaler((1, 2), clip=True)
    )
    branches = [
        ("text", text(), Present("synopsis")),
        ("title", text(), Present("title")),
        ("people", names(), Present(*_PEOPLE)),
        ("origin", names(), Present(*_ORIGIN)),
        ("numbers", numbers, Present(*_NUMBERS)),
        *((name, scored(encoder=step), columns) for name, step, columns in views),
    ]
    blender = GenreBlender([name for name, _, _ in branches], random_state=seed)
    return branches, MultiLabelThresholdClassifier(blender)


def _paper(
    language: str, views: list[Any], seed: Any, verbose: bool
) -> tuple[list[Any], BaseEstimator]:
    from skfilm.neural._dense import KerasDenseClassifier  # It loads TensorFlow.

    vectors = Word2VecMean(
        600,
        refine=False,
        stop_words=False,
        window=15,
        min_count=5,
        epochs=20,
        learning_rate=0.025,
        random_state=seed,
        verbose=verbose,
    )
    text = Pipeline(
        [
            ("cleaner", TextCleaner(language)),
            ("vectors", vectors),
            ("scale", StandardScaler()),
        ]
    )
    network = KerasDenseClassifier(
        (200,), l2=1e-4, epochs=20, random_state=seed, verbose=verbose
    )
    branches = [("text", text, Present("synopsis")), *views]
    return branches, MultiLabelThresholdClassifier(network, threshold=0.3)
