"""Score Word2VecMean's defaults beside TF-IDF with SVD, and time the text steps.

Times are CPU seconds: one run of a fit, and otherwise the best of three.
"""

from functools import partial

import numpy as np
import pandas as pd
from _protocol import Timer, argument_parser, best_times
from gensim.models import KeyedVectors
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline

from skfilm import SVD, TextCleaner, Word2VecMean

N_GENRES = 5


def compare_genres(train: pd.DataFrame, test: pd.DataFrame, sizes: list[int]) -> None:
    """Print the mean AUC of the commonest genres, over up to three sets of a size."""
    tags = pd.concat([train, test])["genres"].str.get_dummies("|")
    tags = tags[tags.loc[train.index].sum().nlargest(N_GENRES).index]
    encoders = {
        "Word2VecMean": Word2VecMean(random_state=0),
        "TF-IDF, SVD": make_pipeline(
            TextCleaner(), TfidfVectorizer(analyzer=str.split), SVD(100, random_state=0)
        ),
    }
    rows = []
    for size in sizes:
        for start in range(0, len(train) - size + 1, size)[:3]:
            part = train[start : start + size]
            for name, encoder in encoders.items():
                with Timer() as timer:
                    vectors = encoder.fit_transform(part["synopsis"])
                model = OneVsRestClassifier(LogisticRegression(max_iter=1000))
                model.fit(vectors, tags.loc[part.index])
                scores = model.decision_function(encoder.transform(test["synopsis"]))
                auc = roc_auc_score(tags.loc[test.index], scores)
                rows.append({"size": size, "step": name, "AUC": auc, "s": timer.cpu})
    print(pd.DataFrame(rows).pivot_table(index="size", columns="step").round(3))


def gensim_loop(vectors: KeyedVectors, documents: list[list[str]]) -> np.ndarray:
    # A text with no words is an error in gensim, so an unknown one stands in.
    return np.array(
        [
            vectors.get_mean_vector(words or [""], pre_normalize=False)
            for words in documents
        ]
    )


def time_cleaner(language: str, texts: list[str]) -> None:
    clean = TextCleaner().transform
    many, one = best_times(lambda: clean(texts), lambda: clean(texts[:1]), repeats=3)
    print(
        f"TextCleaner, {language}: {len(texts) / many:,.0f} a second; "
        f"one text takes {1000 * one:.2f} ms"
    )


def time_means(texts: list[str]) -> None:
    cleaner = TextCleaner(stop_words=False, min_length=1)
    documents = pd.Series([text.split() for text in cleaner.transform(texts)])
    rows = []
    for width in (100, 600):
        trained = Word2VecMean(width, min_count=3, epochs=1, random_state=0)
        vectors = trained.fit(documents).vectors_
        plain = Word2VecMean(vectors=vectors).fit(texts)
        for size in (1, 100, len(texts) // 10, len(texts)):
            works = {
                "gensim": partial(gensim_loop, vectors, documents[:size].tolist()),
                "from words": partial(plain.transform, documents[:size]),
                "from raw text": partial(plain.transform, texts[:size]),
                "defaults": partial(trained.transform, texts[:size]),
            }
            times = 1000 * np.array(best_times(*works.values(), repeats=3))
            difference = abs(works["from raw text"]() - works["gensim"]()).max()
            rows.append([width, size, *times, difference])
    table = pd.DataFrame(rows, columns=["width", "texts", *works, "difference"])
    print("ms", table.to_string(index=False, float_format="{:.4g}".format), sep="\n")


def main() -> None:
    parser = argument_parser(__doc__)
    parts = ["genres", "speed"]
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    arguments = parser.parse_args()
    english, chinese = (
        pd.read_csv(arguments.data / f"{name}.csv.gz")
        .dropna(subset=["synopsis", "genres"])
        .sample(frac=1, random_state=0)
        for name in ("films", "douban")
    )
    if "genres" in arguments.parts:
        compare_genres(english[3000:], english[:3000], [500, 3000, 25_000])
        is_test = chinese["split"] == "test"
        compare_genres(chinese[~is_test], chinese[is_test], [500, 3000])
    if "speed" in arguments.parts:
        time_cleaner("English", english["synopsis"].tolist())
        time_cleaner("Chinese", chinese["synopsis"].tolist())
        time_means(english["synopsis"].tolist())


if __name__ == "__main__":
    main()
