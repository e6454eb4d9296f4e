from itertools import pairwise

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from skfilm.text._terms import TermWeights

PIECES = {
    "detectives": ["detec"],
    "detective": ["detec"],
    "警察": ["警", "察"],
    "警官": ["警", "官"],
}


def terms(text):
    pieces = [piece for word in text.split() for piece in PIECES.get(word, [word])]
    pairs = [f"{first} {second}" for first, second in pairwise(pieces)]
    return [*text.split(), *(f"{piece}-" for piece in pieces), *pairs]


def test_equals_a_vectorizer_of_the_same_terms():
    rng = np.random.default_rng(0)
    texts = [
        " ".join(rng.choice([*PIECES, "spy", "war"], size))
        for size in rng.integers(0, 7, 40)
    ]
    train, test = texts[:25], [*texts[25:], "new"]
    ours, theirs = (
        TermWeights(),
        TfidfVectorizer(analyzer=terms, min_df=2, sublinear_tf=True),
    )
    # The columns come in another order, which similarities don't depend on.
    similarities = [
        (step.fit_transform(train) @ step.transform(test).T).toarray()
        for step in (ours, theirs)
    ]
    np.testing.assert_allclose(*similarities, atol=1e-6)
