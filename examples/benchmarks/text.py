"""Time the text steps on real synopses, and Word2VecMean beside a loop in gensim.

Each time is the best of three, in CPU seconds.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from _protocol import Timer, argument_parser
from gensim.models import KeyedVectors

from skfilm import TextCleaner, Word2VecMean


def seconds(work: Callable[[Any], Any], texts: Any) -> float:
    times = []
    for _ in range(3):
        with Timer() as timer:
            work(texts)
        times.append(timer.cpu)
    return min(times)


def gensim_loop(vectors: KeyedVectors, documents: list[list[str]]) -> np.ndarray:
    # A text with no words is an error in gensim, so an unknown one stands in.
    return np.array(
        [
            vectors.get_mean_vector(words or [""], pre_normalize=False)
            for words in documents
        ]
    )


def main() -> None:
    data = argument_parser(__doc__).parse_args().data
    english = pd.read_csv(data / "films.csv.gz")["synopsis"].dropna().tolist()
    chinese = pd.read_csv(data / "douban.csv.gz")["synopsis"].tolist()
    for language, texts in {"English": english, "Chinese": chinese}.items():
        clean = TextCleaner().transform
        print(
            f"TextCleaner, {language}: {len(texts) / seconds(clean, texts):,.0f} a "
            f"second; one text takes {1000 * seconds(clean, texts[:1]):.2f} ms"
        )

    documents = [
        text.split()
        for text in TextCleaner(stop_words=False, min_length=1).transform(english)
    ]
    rows = []
    for width in (100, 600):
        encoder = Word2VecMean(width, min_count=3, epochs=1, random_state=0).fit(
            english
        )
        loop = partial(gensim_loop, encoder.vectors_)
        for size in (1, 100, len(english)):
            words, texts = documents[:size], english[:size]
            rows.append(
                {
                    "width": width,
                    "texts": size,
                    "gensim": seconds(loop, words),
                    "from words": seconds(encoder.transform, pd.Series(words)),
                    "from raw text": seconds(encoder.transform, texts),
                    "largest difference": abs(
                        encoder.transform(texts) - loop(words)
                    ).max(),
                }
            )
    print(pd.DataFrame(rows).to_string(index=False, float_format="{:.3g}".format))


if __name__ == "__main__":
    main()
