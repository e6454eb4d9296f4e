"""A split in which each person's training ratings precede their test ratings."""

from collections.abc import Iterator
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import BaseCrossValidator
from sklearn.utils import check_scalar

from skfilm.table._histories import Rows, is_latest, times_of
from skfilm.table._validation import as_frame


class PersonSplit(BaseCrossValidator):
    """Test on each person's latest ratings, and train on everyone's earlier ones.

    People and times are read from X's ``user`` and ``rated_on``, and rows may be in any
    order. With no ``user``, X is one person's. Ratings of one moment keep the order of
    their rows, undated ones come first, and a person's first is never tested.

    People rate in different years, so one's training ratings may follow another's test
    ratings. For one date for all, use ``TemporalSplit(time_column="rated_on")``.

    Parameters
    ----------
    n_splits : int, default=1
        The number of splits. Each divides the training ratings of the next.
    test_size : float, default=0.2
        The share of each person's ratings to test on, rounded up.

    Examples
    --------
    >>> import pandas as pd
    >>> from skfilm.model_selection import PersonSplit
    >>> ratings = pd.DataFrame({"user": [*"ababab"], "rated_on": [3, 7, 2, 8, 1, 9]})
    >>> for train, test in PersonSplit(2, test_size=0.3).split(ratings):
    ...     print(train, test)
    [1 4] [2 3]
    [1 2 3 4] [0 5]
    """

    def __init__(self, n_splits: int = 1, *, test_size: float = 0.2) -> None:
        self.n_splits = n_splits
        self.test_size = test_size

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """Return the number of splits."""
        return self.n_splits

    def split(
        self, X: Any, y: Any = None, groups: Any = None
    ) -> Iterator[tuple[Rows, Rows]]:
        """Yield the positions of each split's training and test ratings."""
        check_scalar(self.n_splits, "n_splits", Integral, min_val=1)
        check_scalar(
            self.test_size,
            "test_size",
            Real,
            min_val=0,
            max_val=1,
            include_boundaries="neither",
        )
        ratings = as_frame(X)
        times = times_of(ratings)
        if not np.isfinite(times).any():
            raise ValueError(
                "PersonSplit needs X to have the time of each rating, in 'rated_on'. "
                "For undated ratings use scikit-learn's ShuffleSplit."
            )
        users = ratings.get("user", np.zeros(len(ratings)))
        people = pd.factorize(users, use_na_sentinel=False)[0]
        train, folds = np.lexsort((times, people)), []
        for _ in range(self.n_splits):
            is_test = is_latest(people[train], self.test_size)
            if not is_test.any():
                raise ValueError(
                    f"No one has enough ratings for {self!r}. Lower n_splits."
                )
            train, test = train[~is_test], train[is_test]
            folds.append((np.sort(train), np.sort(test)))
        yield from reversed(folds)
