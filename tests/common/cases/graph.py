from skfilm import GraphNode2Vec
from tests.common.cases import Case, films_and

CASES = [
    Case(
        "GraphNode2Vec",
        lambda: GraphNode2Vec(n_components=8, q=2, n_walks=2, random_state=0),
        films_and(None),
    ),
    Case(
        "GraphNode2Vec-one-column",
        lambda: GraphNode2Vec(n_components=8, n_walks=2, n_jobs=2, random_state=0),
        films_and(None, "cast", n_films=500),
    ),
]
