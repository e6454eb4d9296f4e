"""What a person would pick, from everyone's ratings and what is known of each film."""

from collections.abc import Iterator, Sequence
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.utils import check_random_state, check_scalar
from sklearn.utils.validation import check_is_fitted
from tqdm.auto import tqdm

from skfilm._fitting import all_or_nothing, check_weights, plain_output
from skfilm.compose._catalogue import Catalogue, read_once
from skfilm.compose._crowd import Crowd, Person, standard_scores
from skfilm.compose._film_reader import FilmReader
from skfilm.compose._film_vectors import Floats
from skfilm.compose._newcomer import rank_for
from skfilm.compose._rankers import Examples, Rankers, draw_examples
from skfilm.compose._ranking import Ranking, check_some_known
from skfilm.compose._signals import read_signals
from skfilm.table._histories import Histories, distinct_films, is_latest, read_histories
from skfilm.table._rating_columns import check_many_people
from skfilm.table._validation import TableInputMixin, as_frame, as_numbers

_HELD_OUT_SHARE = 0.2
# Four stars of five.
_LIKED_SHARE = 0.8


class FilmRecommender(TableInputMixin, BaseEstimator):
    """Rank films by the chance that a person picks them next, and likes them.

    Each film gets signals from the crowd (who rated it with the person's films), from
    the public (its rating and votes) and from its content (what it shares with the
    person's films, and their taste). `ranker` learns to weigh them, on people's latest
    ratings while those are held out. A film that the crowd hasn't rated is scored by a
    fit on the other signals. X is a table of ratings, and y is ignored.

    Parameters
    ----------
    features : transformer
        From clean films to content vectors. Each branch of a ``FilmFeatures`` gives a
        signal, and is scaled to the effect that it is expected to have on a rating.
    columns : FilmColumns
        Cleans each film, once.
    collaborative : transformer
        Fitted on people by films, such as `LowRankEASE`.
    neighbours : transformer
        Fitted on sessions by films, such as `NeighbourVotes`.
    ranker : classifier
        Takes the signals, with blanks, and ``sample_weight``.
    session_lengths : sequence of int, default=(10, 40)
        A session is a run of so many of one person's ratings. Each length is a signal.
    threshold : float, default=None
        The least rating that counts as liked. By default, 80% of the highest.
    cv : splitter, default=None
        Holds out the ratings that `ranker` learns from, such as ``PersonSplit(2)``. By
        default, each person's latest fifth.
    max_people : int, default=1000
        `ranker` learns from at most this many people in each split.
    random_state : int, RandomState or None, default=0
        Seeds the choice of `ranker`'s examples.
    verbose : bool, default=False
        Whether to show progress.

    Attributes
    ----------
    films_ : DataFrame
        The crowd's films, cleaned.
    users_ : Index
        The people.
    threshold_ : float
        The least rating that counts as liked.

    Examples
    --------
    >>> from skfilm import make_recommender
    >>> from skfilm.datasets import make_films, make_ratings
    >>> ratings = make_ratings(make_films(100), n_people=30)
    >>> recommender = make_recommender()["model"].fit(ratings)
    >>> recommender.predict(ratings[:4]).shape
    (4,)
    """

    __metadata_request__fit: ClassVar = {"sample_weight": True}

    def __init__(
        self,
        features: Any,
        *,
        columns: Any,
        collaborative: Any,
        neighbours: Any,
        ranker: Any,
        session_lengths: Sequence[int] = (10, 40),
        threshold: float | None = None,
        cv: Any = None,
        max_people: int = 1000,
        random_state: Any = 0,
        verbose: bool = False,
    ) -> None:
        self.features = features
        self.columns = columns
        self.collaborative = collaborative
        self.neighbours = neighbours
        self.ranker = ranker
        self.session_lengths = session_lengths
        self.threshold = threshold
        self.cv = cv
        self.max_people = max_people
        self.random_state = random_state
        self.verbose = verbose

    @all_or_nothing
    @plain_output
    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Learn from many people's ratings, with ``user`` and ``user_rating``."""
        check_scalar(self.max_people, "max_people", Integral, min_val=1)
        table, rng = as_frame(X), check_random_state(self.random_state)
        weights = check_weights(sample_weight, len(table))
        if not weights.all():
            table, weights = table[weights > 0], weights[weights > 0]
        check_many_people(table)
        weights = (weights / weights.mean()).astype(np.float32)
        self.histories_, self.users_, films = read_histories(table, weights, rng)
        self.reader_ = FilmReader(films, self.columns, self.features)
        self.films_ = self.reader_.known.cells
        highest = _LIKED_SHARE * float(self.histories_.ratings.max())
        self.threshold_ = highest if self.threshold is None else self.threshold
        examples = list(self._held_out_examples(rng))
        if all(is_liked.all() for _, is_liked, _ in examples):
            raise ValueError(
                "There is nothing to learn from: no one's latest ratings reach "
                f"{self.threshold_:g}, or everyone has rated every film. Give more "
                "ratings, or lower the threshold."
            )
        self.crowd_ = self._fit_crowd(self.histories_)
        self.rankers_ = Rankers(self.ranker, examples)
        return self

    @plain_output
    def predict(self, X: Any) -> NDArray[np.float64]:
        """Score each row's film for its ``user``, on the scale of log odds.

        People are known by their ratings in `fit`. For anyone else, use ``recommend``.
        """
        check_is_fitted(self)
        table = _with_users(X)
        rows, films = distinct_films(table)
        catalogue, scores = self.reader_.catalogue(films), np.empty(len(table))
        for own, _, own_scores in self._score_people(table, catalogue):
            scores[own] = own_scores[rows[own]]
        return scores

    @plain_output
    def rank(self, films: Any, seen: Any) -> Ranking:
        """Score films for the person who rated `seen`. ``recommend`` calls this."""
        check_is_fitted(self)
        films = as_frame(films).filter(self.reader_.inputs)
        catalogue = read_once(self.reader_, films, self._prepared)
        check_some_known(catalogue.is_known)
        return rank_for(
            as_frame(seen), catalogue, self.reader_, self.crowd_, self.rankers_
        )

    @plain_output
    def hits(
        self, X: Any, k: int = 10, *, threshold: float | None = None, films: Any = None
    ) -> tuple[NDArray[np.bool_], NDArray[np.intp]]:
        """Check each person's top k against their ratings in X.

        The candidates are the films that they hadn't rated in `fit`: of `films` or, by
        default, of the crowd and X. Returns which places hold a film that they liked,
        and how many they liked, for each person who liked any.
        """
        check_is_fitted(self)
        table = _with_users(X)
        rows, tested = distinct_films(table)
        if films is None:
            is_new = self.reader_.names.positions(tested) < 0
            films = pd.concat([self.films_, tested[is_new]])
        catalogue = self.reader_.catalogue(as_frame(films))
        places = catalogue.names.positions(tested)[rows]
        least = self.threshold_ if threshold is None else threshold
        is_liked = as_numbers(table["user_rating"]) >= least
        hits, n_liked = [], []
        for own, person, scores in self._score_people(table[is_liked], catalogue):
            seen = person.films.crowd_rows
            scores[np.isin(catalogue.films.crowd_rows, seen)] = -np.inf
            top = np.argsort(-scores, kind="stable")[:k]
            is_hit = np.isin(top, places[is_liked][own]) & np.isfinite(scores[top])
            hits.append(np.pad(is_hit, (0, k - len(top))))
            n_liked.append(len(np.unique(rows[is_liked][own])))
        if not hits:
            raise ValueError(f"No rating in X reaches {least:g}, so no film is a hit.")
        return np.array(hits), np.array(n_liked)

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """Return the NDCG at 10 of people's lists, against their ratings in X."""
        table = as_frame(X)
        weights = check_weights(sample_weight, len(table))
        return mean_ndcg(*self.hits(table[weights > 0]))

    def _prepared(self, films: pd.DataFrame) -> Catalogue:
        catalogue = self.reader_.catalogue(films)
        catalogue.names.prepare()
        self.reader_.names.prepare()
        return catalogue

    def _fit_crowd(self, histories: Histories) -> Crowd:
        opinions = self.reader_.known.opinions
        return Crowd(
            histories,
            opinions,
            self.collaborative,
            self.neighbours,
            self.session_lengths,
        )

    def _person(self, own: Histories) -> Person:
        scores = standard_scores(own.ratings, np.zeros(len(own.ratings), dtype=int))
        films = self.reader_.known.take(own.films)
        return Person(films, scores, own.times, own.weights)

    def _held_out_examples(self, rng: np.random.RandomState) -> Iterator[Examples]:
        everyone, catalogue = self.histories_, self.reader_.catalogue()
        if self.cv is None:
            is_held = is_latest(everyone.people, _HELD_OUT_SHARE)
            splits: Any = [(~is_held, is_held)]
        else:
            order = {"user": everyone.people, "rated_on": range(len(everyone.people))}
            folds = self.cv.split(pd.DataFrame(order), None, everyone.people)
            splits = (map(np.sort, fold) for fold in folds)
        for train, test in splits:
            past, liked = everyone.take(train), everyone.take(test)
            liked = liked.take(liked.ratings >= np.float32(self.threshold_))
            numbers = rng.permutation(np.unique(liked.people))[: self.max_people]
            people = (self._person(past.of(number)) for number in numbers)
            signals = read_signals(self._fit_crowd(past), people, catalogue)
            bar = tqdm(numbers, "Learning to rank", disable=not self.verbose)
            for number, (person, own) in zip(bar, signals, strict=True):
                seen = person.films.crowd_rows
                yield draw_examples(own, seen, liked.of(number).films, rng)

    def _score_people(
        self, table: pd.DataFrame, catalogue: Catalogue
    ) -> Iterator[tuple[Any, Person, Floats]]:
        """Yield each person's rows of the table, the person, and each film's score."""
        codes, users = pd.factorize(table["user"], use_na_sentinel=False)
        histories = map(self.histories_.of, self.users_.get_indexer(users))
        scored = read_signals(self.crowd_, map(self._person, histories), catalogue)
        rows = pd.Series(codes).groupby(codes).indices
        for code, (person, signals) in enumerate(scored):
            yield rows[code], person, self.rankers_.scores(signals)


def mean_ndcg(hits: NDArray[np.bool_], n_liked: NDArray[np.intp]) -> float:
    """Return the mean over people of their hits' gain, as a share of the best."""
    gains = 1 / np.log2(np.arange(2, hits.shape[1] + 2))
    best = np.cumsum(gains)[np.minimum(n_liked, len(gains)) - 1]
    return float(np.mean(hits @ gains / best))


def _with_users(X: Any) -> pd.DataFrame:
    if "user" not in (table := as_frame(X)):
        raise ValueError(
            "Each row must name a 'user' from the training ratings. To rank films for "
            "anyone else, use recommend(model, films, seen=their_ratings)."
        )
    return table
