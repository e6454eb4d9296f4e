"""Top-1 and top-3 accuracy of the emotion classifiers, over five folds."""

from collections.abc import Iterator

import numpy as np
from _protocol import Timer, argument_parser
from sklearn.base import clone
from sklearn.metrics import top_k_accuracy_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from skfilm import load_emotion_classifier, make_emotion_classifier
from skfilm.datasets import read_images

FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)
FEW, N_DRAWS = 5, 4


def report(name: str, emotions: np.ndarray, chances: np.ndarray) -> None:
    top_1, top_3 = (top_k_accuracy_score(emotions, chances, k=k) for k in (1, 3))
    confidence = chances.max(axis=1).mean()
    print(f"{name}: top-1 {top_1:.1%}, top-3 {top_3:.1%}, sure {confidence:.1%}")


def few_pictures(emotions: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield each fold's test pictures, with draws of a few of its training ones."""
    rng = np.random.default_rng(0)
    for train, test in FOLDS.split(emotions, emotions):
        classes = [train[emotions[train] == name] for name in np.unique(emotions)]
        for _ in range(N_DRAWS):
            drawn = [rng.choice(rows, FEW, replace=False) for rows in classes]
            yield np.concatenate(drawn), test


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--backbones", nargs="+", default=["siglip", "dinov2"])
    parser.add_argument("--memory", help="a folder in which to keep the vectors")
    options = parser.parse_args()
    paths, emotions = map(np.asarray, read_images(options.data / "emotions"))
    _, first_fold = next(FOLDS.split(paths, emotions))

    for backbone in options.backbones:
        model = make_emotion_classifier(backbone=backbone, memory=options.memory)
        with Timer() as timer:
            chances = cross_val_predict(
                model, paths, emotions, cv=FOLDS, method="predict_proba"
            )
        print(f"{backbone}, {1000 * timer.cpu / len(paths):.0f} CPU ms a picture")
        report("  all labels", emotions, chances)
        report("    first fold", emotions[first_fold], chances[first_fold])

        draws = list(few_pictures(emotions))
        few = [
            clone(model).fit(paths[train], emotions[train]).predict_proba(paths[test])
            for train, test in draws
        ]
        tested = np.concatenate([test for _, test in draws])
        report(f"  {FEW} a class", emotions[tested], np.vstack(few))
        if backbone == "siglip":
            model.set_params(model__text_encoder=None)
            chances = cross_val_predict(
                model, paths, emotions, cv=FOLDS, method="predict_proba"
            )
            report("  all labels, no text", emotions, chances)
            ready = load_emotion_classifier(memory=options.memory)
            chances = ready.predict_proba(paths)
            report("  no labels", emotions, chances)
            report("    first fold", emotions[first_fold], chances[first_fold])


if __name__ == "__main__":
    main()
