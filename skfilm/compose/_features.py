"""The ``features`` step of every film system."""

from typing import Any, Self
from uuid import uuid4

from sklearn.base import clone
from sklearn.compose import ColumnTransformer

from skfilm._cache import cached
from skfilm._fitting import all_or_nothing, plain_output
from skfilm.table._validation import TableInputMixin, as_frame

# Fewer rows than this are computed sooner than they are looked up.
_FEWEST_CACHED_ROWS = 20


class FilmFeatures(TableInputMixin, ColumnTransformer):
    """A ``ColumnTransformer`` for the output of ``FilmColumns``.

    It differs from scikit-learn's in three ways. Sparse matrices stay inside it, so
    ``set_output`` works whatever its branches pass along. A fit that fails leaves it
    unfitted, rather than out of step with a refitted ``FilmColumns``. And ``memory``
    caches `transform` as well as `fit`, and notices when a poster or a model's file is
    replaced.

    Parameters
    ----------
    transformers : list of (name, transformer, columns)
        The branches. ``Present`` selects those columns that the table has.
    sparse_threshold : float, default=0
        The density below which the output is sparse. By default it never is.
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

    def __init__(
        self,
        transformers: list[tuple[str, Any, Any]],
        *,
        remainder: Any = "drop",
        sparse_threshold: float = 0,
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
        self.memory = memory

    @all_or_nothing
    def fit_transform(self, X: Any, y: Any = None, **params: Any) -> Any:
        """Fit the branches, and return their output side by side."""
        films, branches = as_frame(X), self._unfitted_branches()

        @plain_output
        def fit() -> tuple[ColumnTransformer, str, Any]:
            # Unseeded branches may fit otherwise next time, so each fit has a name.
            return branches, uuid4().hex, branches.fit_transform(films, y, **params)

        inputs = [branches, films, y, params]
        fitted, self._fit_name, features = cached(self.memory, inputs, fit)
        own = {*self.get_params(deep=False), "_sklearn_output_config"}
        vars(self).update({k: v for k, v in vars(fitted).items() if k not in own})
        return features

    def transform(self, X: Any, **params: Any) -> Any:
        """Return the branches' output side by side."""
        films = as_frame(X)
        branches = self._plain_twin()

        @plain_output
        def transform() -> Any:
            return branches.transform(films, **params)

        is_worthwhile = len(films) >= _FEWEST_CACHED_ROWS and hasattr(self, "_fit_name")
        if not is_worthwhile or not hasattr(self, "transformers_"):
            return transform()
        return cached(self.memory, [self._fit_name, films, params], transform)

    def set_output(self, *, transform: str | None = None) -> Self:
        """Choose the container of the output, and leave the branches as they are."""
        return super(ColumnTransformer, self).set_output(transform=transform)

    def _unfitted_branches(self) -> ColumnTransformer:
        return clone(self._plain_twin())

    def _plain_twin(self) -> ColumnTransformer:
        twin = ColumnTransformer([])
        vars(twin).update(vars(self), _sklearn_output_config={})
        return twin
