"""The frozen encoders' speed, and genres with no training data."""

from pathlib import Path

import numpy as np
import pandas as pd
from _protocol import Timer, argument_parser
from genres import load
from sklearn.metrics import f1_score
from sklearn.preprocessing import normalize

from skfilm import (
    MultiLabelBinarizer,
    SentenceEncoder,
    load_genre_classifier,
    make_emotion_classifier,
)
from skfilm.datasets import read_images

N_TIMED = 500


def time_texts(data: Path) -> None:
    films, _ = load("english", data)
    synopses = films["synopsis"].sample(N_TIMED, random_state=0)
    vectors = []
    for precision in ("float32", "int8"):
        encoder = SentenceEncoder(precision=precision).fit(synopses)
        encoder.transform(["This starts the network."])
        with Timer() as timer:
            vectors.append(normalize(encoder.transform(synopses)))
        print(f"{precision}: {N_TIMED / timer.cpu:.0f} texts a CPU second")
    cosines = np.prod(vectors, axis=0).sum(axis=1)
    print(f"Their cosine: mean {cosines.mean():.3f}, least {cosines.min():.3f}")


def time_pictures(data: Path) -> None:
    paths, emotions = (each[::18] for each in read_images(data / "emotions"))
    for backbone in ("siglip", "dinov2"):
        model = make_emotion_classifier(backbone=backbone).fit(
            paths[::4], emotions[::4]
        )
        new = paths.drop(paths.index[::4])
        with Timer() as timer:
            model.predict(new)
        print(f"{backbone}: {1000 * timer.cpu / len(new):.0f} CPU ms a picture")


def untrained(language: str, data: Path, memory: str | None) -> None:
    films, folds = load(language, data)
    films = films.iloc[np.concatenate([test for _, test in folds])]
    genres = MultiLabelBinarizer()
    y = genres.fit_transform(films["genres"])
    # The file's own names are the labels, as a user would give them.
    model = load_genre_classifier(genres.classes_, memory=memory)
    commonest = np.zeros_like(y)
    commonest[:, y.sum(axis=0).argsort()[-3:]] = 1
    scores = {
        name: {
            f"{average} F1": f1_score(y, tags, average=average, zero_division=0)
            for average in ("micro", "macro")
        }
        for name, tags in [
            ("untrained", model.predict(films)),
            ("commonest", commonest),
        ]
    }
    print(f"{language}: {len(films):,} films, {y.shape[1]} genres")
    print(pd.DataFrame(scores).T.round(3).to_string())


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument(
        "part", choices=["texts", "pictures", "english", "chinese", "spanish"]
    )
    parser.add_argument("--memory", help="a folder in which to keep the vectors")
    options = parser.parse_args()
    if options.part == "texts":
        time_texts(options.data)
    elif options.part == "pictures":
        time_pictures(options.data)
    else:
        untrained(options.part, options.data, options.memory)


if __name__ == "__main__":
    main()
