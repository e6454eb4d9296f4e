"""Learn the emotion of pictures from a folder that has one folder for each emotion.

A fifth of the pictures is held out, for the scores and the plots. With no FOLDER, the
simple network runs on generated pictures, and nothing is downloaded.
"""

import argparse
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.metrics import ConfusionMatrixDisplay, confusion_matrix
from sklearn.model_selection import train_test_split

import skfilm
from skfilm.datasets import make_pictures, read_images
from skfilm.plotting import plot_emotions

FEWEST_PICTURES = 5
PICTURES_SHOWN = 12


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder", nargs="?", type=Path, help="a folder of class folders"
    )
    parser.add_argument(
        "--backbone", help="a name such as resnet50, or a folder of weights"
    )
    parser.add_argument("--out", type=Path, default=Path("emotions-output"))
    return parser.parse_args()


def check_classes(emotions: np.ndarray) -> None:
    counts = pd.Series(emotions).value_counts()
    if len(counts) < 2 or counts.min() < FEWEST_PICTURES:
        raise ValueError(
            f"Give two or more classes, with at least {FEWEST_PICTURES} pictures each. "
            f"The folder has {counts.to_dict()}."
        )


def report(
    emotions: np.ndarray, chances: np.ndarray, classes: np.ndarray
) -> pd.DataFrame:
    """Print the scores, and return the confusion matrix, whose rows add up to 1."""
    ranked = classes[np.argsort(-chances, axis=1, kind="stable")]
    for k in (1, 3):
        accuracy = (ranked[:, :k] == emotions[:, None]).any(axis=1).mean()
        print(f"Top-{k} accuracy: {accuracy:.1%}")
    shares = confusion_matrix(emotions, ranked[:, 0], labels=classes, normalize="true")
    confusion = pd.DataFrame(shares, classes, classes)
    print("\nNormalised confusion matrix (true emotion by row, predicted by column):")
    print(confusion.to_string(float_format="%.2f"))
    return confusion


def main(options: argparse.Namespace) -> None:
    settings = {"random_state": 0, "verbose": sys.stderr.isatty()}
    if options.folder is None:
        backbone = options.backbone or "simple"
        print(f"No folder given: running the {backbone} network on generated pictures.")
        pictures, emotions = make_pictures()
        model = skfilm.ImageFineTuner(
            backbone, epochs=20, learning_rate=1e-3, **settings
        )
    else:
        pictures, emotions = map(np.asarray, read_images(options.folder))
        check_classes(emotions)
        model = skfilm.make_emotion_classifier(backbone=options.backbone, **settings)

    train, test, train_emotions, test_emotions = train_test_split(
        pictures, emotions, test_size=0.2, stratify=emotions, random_state=0
    )
    print(f"Training on {len(train):,} pictures, testing on {len(test):,}.\n")
    model.fit(train, train_emotions)
    confusion = report(test_emotions, model.predict_proba(test), model.classes_)

    options.out.mkdir(parents=True, exist_ok=True)
    with plt.rc_context(
        {"text.parse_math": False, "figure.constrained_layout.use": True}
    ):
        ConfusionMatrixDisplay(
            confusion.to_numpy(), display_labels=model.classes_
        ).plot(
            cmap="Blues", values_format=".2f", xticks_rotation="vertical"
        ).figure_.savefig(options.out / "confusion.png")
    plot_emotions(model, test[:PICTURES_SHOWN]).figure.savefig(
        options.out / "emotions.png"
    )
    print(f"\nThe plots are in {options.out}.")


if __name__ == "__main__":
    try:
        main(parse_options())
    except (OSError, ValueError, ModuleNotFoundError) as error:
        sys.exit(f"Error: {error}")
