import numpy as np
from scipy import sparse
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer

from skfilm import SVD


def test_agrees_with_truncated_svd():
    X = sparse.random(40, 12, density=0.4, random_state=0, format="csr")
    exact = TruncatedSVD(3, algorithm="arpack", random_state=0).fit_transform(X)
    np.testing.assert_allclose(
        np.abs(SVD(3).fit_transform(X)), np.abs(exact), atol=1e-8
    )


def test_width_is_constant_and_columns_past_the_rank_are_zero():
    step = SVD(5).fit([[1.0, 2.0, 3.0], [2.0, 4.0, 6.0]])
    projected = step.transform([[5.0, -1.0, 0.0]])
    assert (projected != 0).tolist() == [[True, False, False, False, False]]
    assert not SVD(2).fit_transform(np.zeros((3, 4))).any()


def test_keeps_the_geometry_of_the_published_tfidf_example():
    documents = ["t1 t1 t1 t2 t3 t4", "t1 t2 t2 t3", "t2 t3", "t5 t1"]
    published = np.array(
        [
            [0.817875, 0.272625, 0.272625, 0.42712, 0],
            [0.408248, 0.816497, 0.408248, 0, 0],
            [0, 0.707107, 0.707107, 0, 0],
            [0.538029, 0, 0, 0, 0.842926],
        ]
    )
    projected = SVD(10).fit_transform(TfidfVectorizer().fit_transform(documents))
    np.testing.assert_allclose(
        projected @ projected.T, published @ published.T, atol=1e-5
    )
