import numpy as np
from scipy import sparse

from skfilm import LowRankEASE, NeighbourVotes

X = np.random.default_rng(0).poisson(0.5, (15, 25)).astype(float)


def test_at_full_rank_it_is_the_published_ease():
    inverse = np.linalg.inv(X.T @ X + 3 * np.eye(25))
    weights = np.eye(25) - inverse / np.diag(inverse)
    scores = LowRankEASE(alpha=3).fit_transform(sparse.csr_array(X))
    np.testing.assert_allclose(scores, X @ weights, atol=1e-8)


def test_only_the_nearest_rows_vote():
    rows = [[1, 1, 1, 0, 0], [1, 0, 0, 1, 1]]
    query = [[1, 1, 0, 0, 0]]
    nearest, both = (NeighbourVotes(k).fit(rows).transform(query)[0] for k in (1, 2))
    assert nearest[3] == 0 < both[3] < both[2] == nearest[2]


def test_a_common_film_is_looked_up_in_few_rows():
    rows = np.c_[np.ones(40), np.eye(40)]
    votes = NeighbourVotes(max_rows_a_film=4).fit(rows).transform(np.eye(1, 41))
    assert np.flatnonzero(votes[0, 1:]).tolist() == [0, 10, 20, 30]
