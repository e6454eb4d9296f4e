"""The published picture networks on one 80/20 split, and plain Keras beside them."""

from _plain_fine_tuning import PlainFineTuning
from _protocol import Timer, argument_parser
from emotions import FOLDS, scores

from skfilm import ImageFineTuner, make_emotion_classifier
from skfilm.datasets import read_images


def published(backbone: str, **changes: object) -> ImageFineTuner:
    recipe = make_emotion_classifier("paper", backbone=backbone, random_state=0)
    return recipe["model"].set_params(**changes)


# The published rate, 1e-5, would learn nothing in ten epochs of only 19 steps.
MODELS = {
    "simple": published("simple", epochs=30, learning_rate=1e-2),
    "vgg16": published("vgg16", learning_rate=3e-3),
    "inception_v3": published("inception_v3", learning_rate=3e-3),
    "resnet50-half": published("resnet50", learning_rate=1e-2, frozen=0.5),
    "resnet50": published("resnet50", learning_rate=1e-2),
    "resnet50-one-view": published("resnet50", learning_rate=1e-2, n_views=1),
}
MODELS["resnet50-plain"] = PlainFineTuning(like=MODELS["resnet50"])


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--models", nargs="+", choices=MODELS, default=list(MODELS))
    options = parser.parse_args()
    paths, emotions = read_images(options.data / "emotions")
    train, test = next(FOLDS.split(paths, emotions))
    print(f"{len(train)} training pictures, {len(test)} test")
    for name in options.models:
        with Timer() as timer:
            model = MODELS[name].fit(paths[train], emotions[train])
        accuracy = scores(emotions[test], model.predict_proba(paths[test]))
        print(f"{name}: {accuracy}, fit in {timer.cpu:.0f} CPU s", flush=True)


if __name__ == "__main__":
    main()
