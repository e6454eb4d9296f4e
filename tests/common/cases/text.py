import skfilm
from tests.common.cases import Case, films_and

synopses = films_and(None, ["synopsis"])


CASES = [
    Case("TextCleaner", skfilm.TextCleaner, synopses),
    Case(
        "Word2VecMean",
        lambda: skfilm.Word2VecMean(8, weighting="idf", epochs=2, random_state=0),
        synopses,
    ),
]
