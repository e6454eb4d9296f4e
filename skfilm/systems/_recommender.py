"""The recommender: what a person would pick, from everyone's ratings."""

from typing import Any

from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from skfilm.compose._features import FilmFeatures
from skfilm.compose._recommender import FilmRecommender
from skfilm.learners._ease import LowRankEASE
from skfilm.learners._neighbour_votes import NeighbourVotes
from skfilm.systems._branches import encoder_branches, own_branch, unused_columns
from skfilm.systems._personal import LABEL_WEIGHTS
from skfilm.table._columns import FilmColumns
from skfilm.table._present import Present
from skfilm.table._rating_columns import RatingColumns
from skfilm.table._validation import as_column_names
from skfilm.tabular._hashed_names import HashedNames

# How much each column sways a person's rating: the personal regressor's weights, and
# by judgement for a title, a collection and the user's own columns.
_WEIGHTS = {**LABEL_WEIGHTS, "collection": 0.35, "synopsis": 0.3, "title": 0.3}
_OWN_WEIGHT = 0.35
_TEXTS = ("synopsis", "title")


def make_recommender(
    *,
    include: Any = (),
    text_encoder: Any = None,
    poster_encoder: Any = None,
    memory: Any = None,
    random_state: Any = 0,
    verbose: bool = False,
) -> Pipeline:
    """Make a model of the films that a person would pick, from everyone's ratings.

    Fit it on many people's ratings, as ``read_ratings`` gives them: ``user``,
    ``user_rating``, a title or an IMDb id, ``rated_on``, and any film columns. Then
    ``recommend(model, films, seen=ratings)`` ranks any films for anyone, with no refit.
    With the films' credits and synopses, that includes films that no one has rated.

    Parameters
    ----------
    include : str or sequence of str, default=()
        Columns of your own that describe a film, such as ``"keywords"``.
    text_encoder, poster_encoder : transformer, default=None
        Add a signal from the synopsis or the poster. Their rows should have a length of
        about one, as ``SentenceEncoder``'s do.
    memory : str or joblib.Memory, default=None
        Where to cache the films' features.
    random_state : int, RandomState or None, default=0
        Seeds the model.
    verbose : bool, default=False
        Whether to show progress.

    Returns
    -------
    Pipeline
        ``ratings``, then ``model``, a `FilmRecommender`.

    Examples
    --------
    >>> from skfilm import make_recommender
    >>> from skfilm.datasets import make_films, make_ratings
    >>> from skfilm.inspection import recommend
    >>> films = make_films(100)
    >>> model = make_recommender().fit(make_ratings(films, n_people=30))
    >>> mine = films[:3].assign(user_rating=[9, 4, 8])
    >>> len(recommend(model, films, 5, seen=mine))
    5
    """
    include = as_column_names(include)
    unread = (
        "budget",
        "runtime",
        "release_date",
        "sequel",
        *unused_columns(poster_encoder),
    )
    columns = FilmColumns(
        include=("imdb_id", "title", "rating", "votes", *include),
        exclude=[column for column in unread if column not in include],
        match_names=False,
    )
    features = FilmFeatures(
        [
            *((name, HashedNames(name in _TEXTS), Present(name)) for name in _WEIGHTS),
            own_branch(include, read=_WEIGHTS),
            *encoder_branches(text_encoder, poster_encoder),
        ],
        transformer_weights={**_WEIGHTS, "own": _OWN_WEIGHT},
        sparse_threshold=1.0,
        memory=memory,
    )
    ranker = Pipeline(
        [
            ("blanks", SimpleImputer()),
            ("scale", StandardScaler()),
            # Few films are picked, so the loss is small, and the tolerance must be too.
            ("odds", LogisticRegression(solver="newton-cholesky", tol=1e-8)),
        ]
    )
    model = FilmRecommender(
        features,
        columns=columns,
        collaborative=LowRankEASE(random_state=random_state),
        neighbours=NeighbourVotes(),
        ranker=ranker,
        random_state=random_state,
        verbose=verbose,
    )
    return Pipeline([("ratings", RatingColumns()), ("model", model)])
