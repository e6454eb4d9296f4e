"""The published picture network beside plain Keras, over the emotions' five folds."""

import numpy as np
from _plain_fine_tuning import PlainFineTuning
from _protocol import Timer, argument_parser
from emotions import FOLDS
from scipy.stats import sem
from sklearn.metrics import top_k_accuracy_score
from sklearn.model_selection import train_test_split

from skfilm import make_emotion_classifier
from skfilm.datasets import read_images


def main() -> None:
    parser = argument_parser(__doc__)
    add = parser.add_argument
    add("--image-size", type=int, default=224, help="in pixels (224)")
    add("--folds", type=int, default=5, help="how many of the folds to run (5)")
    add("--pictures", type=int, help="how many of each fold's to train on (all)")
    add("--recipe", action="store_true", help="run only the recipe, at its own rate")
    options = parser.parse_args()
    paths, emotions = map(np.asarray, read_images(options.data / "emotions"))
    tuner = make_emotion_classifier("paper")["model"]
    models = {"skfilm": tuner.set_params(image_size=options.image_size)}
    if not options.recipe:
        models["plain Keras"] = PlainFineTuning(tuner.set_params(learning_rate=0.01))

    folds = list(FOLDS.split(paths, emotions))[: options.folds]
    actual = np.concatenate([emotions[test] for _, test in folds])
    seconds, are_right = [], []
    for name, model in models.items():
        timer, chances = Timer(), []
        for train, test in folds:
            if options.pictures:
                train, _ = train_test_split(
                    train,
                    train_size=options.pictures,
                    stratify=emotions[train],
                    random_state=0,
                )
            with timer:
                model.fit(paths[train], emotions[train])
            chances.append(model.predict_proba(paths[test]))
        chances = np.vstack(chances)
        seconds.append(timer.cpu / len(folds))
        are_right.append(np.unique(emotions)[chances.argmax(axis=1)] == actual)
        top_1, top_3 = (top_k_accuracy_score(actual, chances, k=k) for k in (1, 3))
        print(f"{name}: top-1 {top_1:.1%}, top-3 {top_3:.1%}, {seconds[-1]:.0f} CPU s")
    if not options.recipe:
        gain = 100 * np.subtract(*are_right, dtype=float)
        print(
            f"{seconds[1] / seconds[0]:.1f} times as fast; top-1 {gain.mean():+.1f} ± "
            f"{sem(gain):.1f} points, over {len(gain)} pictures"
        )


if __name__ == "__main__":
    main()
