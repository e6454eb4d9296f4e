"""node2vec for the film table."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    TransformerMixin,
)
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.utils.validation import check_is_fitted, check_scalar

from skfilm._fitting import all_or_nothing
from skfilm.graph._embed import embed_graph
from skfilm.graph._names import NameIndex, column_weights
from skfilm.table._validation import TableInputMixin, as_frame, check_has_films

if TYPE_CHECKING:
    import networkx as nx


class GraphNode2Vec(
    TableInputMixin, ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator
):
    """Give each film a vector, close to those of films that share its names.

    `fit` links each film to its names and its budget band, never to another film, and
    runs node2vec on that graph. Any film's vector, new or not, is the mean of its known
    names' vectors, or zeros if it has none. Each name weighs its column's weight times
    ``ln(n_films + 0.1)``. A name belongs to its column, and matches whatever its case,
    accents or punctuation.

    A first film has a ``collection`` only because sequels followed, so walks never pass
    through one. A collection's vector is the mean of its training films', and only
    sequels use it. They are told by ``sequel``, ``release_date`` or ``year``, so leave
    those in X.

    Parameters
    ----------
    columns : str, list or dict, default=None
        The columns that link films. A dict gives the weight of each column's links,
        which is otherwise 1. None takes the film table's list columns, ``budget`` and
        ``collection``, or the only column of X. Film columns that X lacks are skipped.
    n_components : int, default=32
        The length of each vector.
    p, q : float, default=1.0
        The return and in-out parameters, as in `embed_graph`.
    walk_length : int, default=20
        The nodes in a walk. Films and names alternate.
    n_walks : int, default=5
        The walks from each film and each name.
    window : int, default=5
        The most steps between two nodes that count as visited together.
    n_negatives : int, default=5
        The random nodes that each such pair is contrasted with.
    learning_rate : float, default=0.05
        The first step size.
    min_frequency : int, default=1
        The least number of training films with a name. Most people appear once, so 2
        makes the graph much smaller.
    separator : str, default="|"
        What joins the names of a text cell.
    n_jobs : int, default=None
        The number of threads; None is one, and -1 is one a core.
    random_state : int, Generator or RandomState, default=None
        With the same seed and `n_jobs`, a machine gives the same vectors every time.
    verbose : bool, default=False
        Whether to show a progress bar.

    Attributes
    ----------
    names_ : DataFrame
        The ``column``, ``name`` and ``n_films`` of each name in the graph.
    name_vectors_ : ndarray of shape (n_names, n_components)
        The vector of each row of `names_`.
    links_ : sparse array of shape (n_films, n_names)
        The weight of each link from a training film to a name.

    Examples
    --------
    >>> from skfilm import GraphNode2Vec
    >>> from skfilm.datasets import make_films
    >>> films = make_films(60)
    >>> graph = GraphNode2Vec({"directors": 2, "cast": 1}, n_components=8)
    >>> graph.fit(films[:50]).transform(films[50:]).shape
    (10, 8)
    """

    def __init__(
        self,
        columns: str | Sequence[str] | Mapping[str, float] | None = None,
        *,
        n_components: int = 32,
        p: float = 1.0,
        q: float = 1.0,
        walk_length: int = 20,
        n_walks: int = 5,
        window: int = 5,
        n_negatives: int = 5,
        learning_rate: float = 0.05,
        min_frequency: int = 1,
        separator: str = "|",
        n_jobs: int | None = None,
        random_state: Any = None,
        verbose: bool = False,
    ) -> None:
        self.columns = columns
        self.n_components = n_components
        self.p = p
        self.q = q
        self.walk_length = walk_length
        self.n_walks = n_walks
        self.window = window
        self.n_negatives = n_negatives
        self.learning_rate = learning_rate
        self.min_frequency = min_frequency
        self.separator = separator
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.verbose = verbose

    @all_or_nothing
    def fit(self, X: Any, y: Any = None) -> Self:
        """Build the graph of the films in X, and learn a vector for each name."""
        check_scalar(self.min_frequency, "min_frequency", Integral, min_val=1)
        films = as_frame(X)
        check_has_films(films)
        weights = column_weights(self.columns, films)
        self._index = NameIndex(weights, self.separator)
        members = self._index.learn(films, self.min_frequency)
        self.names_ = self._index.names
        self.links_ = self._index.without_first_films(members, films)
        self._titles = films["title"].tolist() if "title" in films else []

        # A name in one film only echoes that film, and no new film has such a name. At
        # full weight, training films would look unlike new ones.
        self._name_weights = np.log(self.names_["n_films"].to_numpy(dtype=float) + 0.1)

        n_walked = int((self.names_["column"] != "collection").sum())
        links = members[:, :n_walked]
        parameters = self.get_params()
        for name in ("columns", "min_frequency", "separator"):
            del parameters[name]
        graph = sparse.block_array([[None, links], [links.T, None]])
        vectors = embed_graph(graph, **parameters)[len(films) :]
        film_vectors = _mean(links, vectors, self._name_weights)
        collections = _mean(members[:, n_walked:].T, film_vectors, np.ones(len(films)))
        self.name_vectors_ = np.vstack([vectors, collections])
        self._n_features_out = self.n_components
        return self

    def fit_transform(self, X: Any, y: Any = None) -> NDArray[np.float32]:
        """Fit, and return the training films' vectors, just as `transform` would."""
        return _mean(self.fit(X).links_, self.name_vectors_, self._name_weights)

    def transform(self, X: Any) -> NDArray[np.float32]:
        """Return each film's vector, from the names that it shares with the graph."""
        check_is_fitted(self)
        return _mean(
            self._index.links(as_frame(X)), self.name_vectors_, self._name_weights
        )

    def nearest_names(
        self,
        name: str,
        column: str,
        *,
        k: int = 10,
        among: str | None = None,
        min_films: int = 2,
    ) -> pd.DataFrame:
        """List the `k` names whose vectors are most like that of `name` in `column`.

        They come from the column `among`, or from any. The frame is `names_` with a
        cosine ``similarity``, highest first. One film's extras would fill the list, so
        names in fewer than `min_films` films come in only to make up the number.
        """
        check_is_fitted(self)
        if k < 1:
            raise ValueError(f"k must be at least 1, not {k}.")
        row = self._index.find(name, column)
        rows = self.names_.index if among is None else self._index.rows_of(among)
        similarity = cosine_similarity(self.name_vectors_[[row]], self.name_vectors_)[0]
        others = self.names_.assign(similarity=similarity).loc[rows]
        others = others.drop(row, errors="ignore")
        is_rare = others["n_films"] < min_films
        nearest = others.iloc[np.lexsort([-others["similarity"], is_rare])[:k]]
        return nearest.sort_values("similarity", ascending=False, ignore_index=True)

    def to_networkx(self) -> nx.Graph:
        """Return the training graph, with each link's ``weight``.

        A film is the node ``("film", position)``, and a name is ``(column, name)``.
        Each node has a ``kind`` ("film" or its column) and a ``label`` (title or name).
        """
        import networkx as nx

        check_is_fitted(self)
        films = [("film", position) for position in range(self.links_.shape[0])]
        names = list(zip(self.names_["column"], self.names_["name"], strict=True))
        graph = nx.Graph()
        for kind, label in films + names:
            graph.add_node((kind, label), kind=kind, label=str(label))
        for film, title in zip(films, self._titles, strict=False):
            graph.nodes[film]["label"] = "" if pd.isna(title) else str(title)
        graph.add_weighted_edges_from(
            (films[film], names[name], float(weight))
            for (film, name), weight in self.links_.todok().items()
        )
        return graph


def _mean(
    links: sparse.sparray, vectors: NDArray[np.float32], factors: NDArray[np.float64]
) -> NDArray[np.float32]:
    """Average the vectors that each row links to, by weight times factor; or give 0."""
    shares = sparse.csr_array(links, copy=True)
    shares.data *= factors[shares.indices]
    shares.data /= shares.sum(axis=1).repeat(np.diff(shares.indptr))
    return shares.astype(np.float32) @ vectors
