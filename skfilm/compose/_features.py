"""The ``features`` step of every film system."""

from functools import partial
from typing import Any, ClassVar, Self
from uuid import uuid4

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.utils import _safe_indexing, check_consistent_length, indexable
from sklearn.utils.validation import check_is_fitted

from skfilm._cache import cached
from skfilm._fitting import all_or_nothing, check_weights, plain_output
from skfilm.table._repeats import first_listings
from skfilm.table._validation import TableInputMixin, as_frame

# Fewer rows than this are computed sooner than they are looked up.
_FEWEST_CACHED_ROWS = 20


class FilmFeatures(TableInputMixin, ColumnTransformer):
    """A ``ColumnTransformer`` for the output of ``FilmColumns``.

    Unlike scikit-learn's, it keeps sparse matrices inside, so ``set_output`` works
    whatever its branches pass along. It learns nothing from a film of zero weight. A
    fit that fails leaves it unfitted, rather than out of step with a refitted
    ``FilmColumns``. Its ``memory`` caches `transform` as well as `fit`, and notices
    when a poster or a model's file is replaced.

    Parameters
    ----------
    transformers : list of (name, transformer, columns)
        The branches. ``Present`` selects those columns that the table has.
    sparse_threshold : float, default=0
        The density below which the output is sparse. By default it never is.
    drop_repeats : bool, default=False
        Whether a film that is listed again, with the same y, is learnt from once.
    as_frame : bool, default=False
        Whether to return a frame whatever ``set_output`` says, for a step that finds
        each branch's columns by their names, which start like ``text__``.
    memory : str, path or joblib.Memory, default=None
        Where to cache the fitted branches and their output. A folder that can't be
        read or written is done without.
    remainder, n_jobs, transformer_weights, verbose, verbose_feature_names_out
        As in ``ColumnTransformer``.

    Examples
    --------
    >>> import pandas as pd
    >>> from skfilm import FilmFeatures, MultiLabelBinarizer, Present
    >>> names = MultiLabelBinarizer(sparse_output=True)
    >>> features = FilmFeatures([("names", names, Present("studios", "cast"))])
    >>> films = pd.DataFrame({"studios": ["A24", "Neon"]})
    >>> features.set_output(transform="pandas").fit_transform(films)
       names__studios_A24  names__studios_Neon
    0                   1                    0
    1                   0                    1
    """

    __metadata_request__fit: ClassVar = {"sample_weight": True}

    def __init__(
        self,
        transformers: list[tuple[str, Any, Any]],
        *,
        remainder: Any = "drop",
        sparse_threshold: float = 0,
        drop_repeats: bool = False,
        as_frame: bool = False,
        memory: Any = None,
        n_jobs: int | None = None,
        transformer_weights: dict[str, float] | None = None,
        verbose: bool = False,
        verbose_feature_names_out: Any = True,
    ) -> None:
        super().__init__(
            transformers,
            remainder=remainder,
            sparse_threshold=sparse_threshold,
            n_jobs=n_jobs,
            transformer_weights=transformer_weights,
            verbose=verbose,
            verbose_feature_names_out=verbose_feature_names_out,
        )
        self.drop_repeats = drop_repeats
        self.as_frame = as_frame
        self.memory = memory

    def fit(
        self, X: Any, y: Any = None, sample_weight: Any = None, **params: Any
    ) -> Self:
        """Fit the branches, on the films whose weight is not zero."""
        self.fit_transform(X, y, sample_weight, **params)
        return self

    @all_or_nothing
    def fit_transform(
        self, X: Any, y: Any = None, sample_weight: Any = None, **params: Any
    ) -> Any:
        """Fit the branches, and return their output side by side."""
        films, branches = as_frame(X), clone(self._plain_twin())
        is_weighted = check_weights(sample_weight, len(films)) > 0

        @plain_output
        def fit() -> tuple[ColumnTransformer, str, Any]:
            features = self._fit_branches(branches, films, y, is_weighted, params)
            # Unseeded branches may fit otherwise next time, so each fit has a name.
            return branches, uuid4().hex, features

        inputs = [branches, films, y, params, is_weighted, self.drop_repeats]
        fitted, self._fit_name, features = cached(self.memory, inputs, fit)
        own = {*self.get_params(deep=False), "_sklearn_output_config"}
        for name in vars(fitted).keys() - own:
            setattr(self, name, getattr(fitted, name))
        return self._framed(features, films)

    def transform(self, X: Any, **params: Any) -> Any:
        """Return the branches' output side by side."""
        check_is_fitted(self)
        films = as_frame(X)
        memory = self.memory if len(films) >= _FEWEST_CACHED_ROWS else None
        transform = plain_output(partial(self._plain_twin().transform, films, **params))
        return self._framed(
            cached(memory, [self._fit_name, films, params], transform), films
        )

    def set_output(self, *, transform: str | None = None) -> Self:
        """Choose the container of the output, and leave the branches as they are."""
        return super(ColumnTransformer, self).set_output(transform=transform)

    def get_metadata_routing(self) -> Any:
        """Return the branches' requests, and this step's own for ``sample_weight``."""
        return super().get_metadata_routing().add_self_request(self)

    def _fit_branches(
        self, branches: Any, films: pd.DataFrame, y: Any, is_weighted: Any, params: Any
    ) -> Any:
        """Fit on each film that counts, once, and return a row for every listing."""
        listings, weighted = np.arange(len(films)), np.flatnonzero(is_weighted)
        if self.drop_repeats and y is not None:
            check_consistent_length(films, y)
            firsts = first_listings(films.iloc[weighted], _rows(y, weighted))
            listings[weighted] = weighted[firsts]
        learnt, unlearnt = np.unique(listings[weighted]), np.flatnonzero(~is_weighted)
        if len(learnt) == len(films):
            return branches.fit_transform(films, y, **params)
        parts = [branches.fit_transform(films.iloc[learnt], _rows(y, learnt), **params)]
        if len(unlearnt):
            parts.append(branches.transform(films.iloc[unlearnt]))
        stacked = (sparse.vstack if sparse.issparse(parts[0]) else np.vstack)(parts)
        return stacked[pd.Index(np.r_[learnt, unlearnt]).get_indexer(listings)]

    def _framed(self, features: Any, films: pd.DataFrame) -> Any:
        if not self.as_frame:
            return features
        # By position, as a user's branch may have no names to give.
        names = [
            f"{branch}__{position}"
            for branch, span in self.output_indices_.items()
            for position in range(span.stop - span.start)
        ]
        return pd.DataFrame(features, index=films.index, columns=names)

    def _plain_twin(self) -> ColumnTransformer:
        twin = ColumnTransformer([])
        vars(twin).update(vars(self), _sklearn_output_config={})
        return twin


def _rows(y: Any, positions: Any) -> Any:
    return None if y is None else _safe_indexing(*indexable(y), positions)
