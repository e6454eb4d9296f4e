from skfilm import TextCleaner, Word2VecMean
from tests.common.cases import Case, films_and

CASES = [
    Case("TextCleaner", TextCleaner, films_and(None, ["synopsis"])),
    Case(
        "Word2VecMean",
        lambda: Word2VecMean(8, weighting="idf", epochs=2, random_state=0),
        films_and(None, ["synopsis"]),
    ),
]
