"""Top-1 and top-3 accuracy of the default emotion classifier, over five folds."""

import numpy as np
from _protocol import Timer, argument_parser
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import top_k_accuracy_score
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_predict
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from skfilm import ImageEmbedder, make_emotion_classifier
from skfilm.datasets import read_images

FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)


def logistic_regression(backbone: str) -> Pipeline:
    search = GridSearchCV(
        LogisticRegression(max_iter=1000), {"C": [1e-3, 1e-2, 1e-1]}, cv=3
    )
    return make_pipeline(ImageEmbedder(backbone), StandardScaler(), search)


def scores(emotions: np.ndarray, chances: np.ndarray) -> str:
    top_1, top_3 = (top_k_accuracy_score(emotions, chances, k=k) for k in (1, 3))
    return f"top-1 {top_1:.1%}, top-3 {top_3:.1%}"


def main() -> None:
    paths, emotions = read_images(
        argument_parser(__doc__).parse_args().data / "emotions"
    )
    _, first_fold = next(FOLDS.split(paths, emotions))
    models = {
        "default": make_emotion_classifier(),
        "logistic regression on DINOv2": logistic_regression("dinov2"),
        "logistic regression on ResNet50": logistic_regression("resnet50"),
    }
    for name, model in models.items():
        with Timer() as timer:
            chances = cross_val_predict(
                model, paths, emotions, cv=FOLDS, method="predict_proba"
            )
        print(f"{name}: {scores(emotions, chances)}, {timer.cpu:.0f} CPU s")
        print(f"  first fold: {scores(emotions[first_fold], chances[first_fold])}")
        print(
            f"  mean chance of the top label: {chances.max(axis=1).mean():.1%}",
            flush=True,
        )


if __name__ == "__main__":
    main()
