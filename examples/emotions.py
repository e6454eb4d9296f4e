"""Name the emotion that each picture evokes, or learn it from pictures that you sorted.

Pictures, or a folder of them, need no training. Given a folder that has one folder for
each emotion, it learns from those, and holds out a fifth for the scores and the plots.
"""

import argparse
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from _output import output_path, write_csv
from sklearn.metrics import ConfusionMatrixDisplay, confusion_matrix
from sklearn.model_selection import train_test_split

import skfilm
from skfilm.datasets import read_images
from skfilm.plotting import plot_emotions

FEWEST_PICTURES = 5
PICTURES_SHOWN = 12
SUFFIXES = {".jpg", ".jpeg", ".png", ".webp", ".avif", ".gif", ".bmp", ".tif", ".tiff"}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pictures", nargs="*", type=Path, help="files, or one folder")
    parser.add_argument("--labels", nargs="+", help="names to choose from, untrained")
    parser.add_argument(
        "--backbone", default="siglip", help="a name such as dinov2, or a folder"
    )
    parser.add_argument("--out", type=Path, default=Path("emotions-output"))
    options = parser.parse_args()
    # Each under its own name, so that output_path knows them as inputs.
    vars(options).update({f"input {n}": p for n, p in enumerate(options.pictures)})
    return options


def pictures_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = sorted(path.glob("[!.]*"))
    deeper = [file for each in files if each.is_dir() for file in pictures_in(each)]
    return [file for file in files if file.suffix.lower() in SUFFIXES] + deeper


def is_sorted(path: Path) -> bool:
    """Tell whether most of a folder's pictures lie in folders of their own."""
    pictures = pictures_in(path)
    return sum(file.parent == path for file in pictures) < len(pictures) / 2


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


def name_emotions(pictures: list[Path], options: argparse.Namespace) -> None:
    if missing := [path for path in pictures if not path.exists()]:
        raise FileNotFoundError(f"There is no picture or folder at {missing[0]}.")
    model = skfilm.load_emotion_classifier(
        options.labels, backbone=options.backbone, verbose=sys.stderr.isatty()
    )
    chances = pd.DataFrame(model.predict_proba(pictures), columns=model.classes_)
    for path, (_, row) in zip(
        pictures[:PICTURES_SHOWN], chances.iterrows(), strict=False
    ):
        best = ", ".join(f"{name} {p:.0%}" for name, p in row.nlargest(3).items())
        print(f"{path.name}: {best}")
    table = pd.DataFrame({"path": map(str, pictures), "label": chances.idxmax(axis=1)})
    table = table.join(chances.round(3).add_prefix("chance of "))
    write_csv(table, output_path(options, "emotions.csv"))
    figure = plot_emotions(model, pictures[:PICTURES_SHOWN]).figure
    figure.savefig(output_path(options, "emotions.png"))
    print(f"\nEvery picture's chances, and a plot, are in {options.out}.")


def learn_emotions(folder: Path, options: argparse.Namespace) -> None:
    pictures, emotions = map(np.asarray, read_images(folder))
    check_classes(emotions)
    model = skfilm.make_emotion_classifier(
        backbone=options.backbone, verbose=sys.stderr.isatty()
    )
    train, test, train_emotions, test_emotions = train_test_split(
        pictures, emotions, test_size=0.2, stratify=emotions, random_state=0
    )
    print(f"Training on {len(train):,} pictures, testing on {len(test):,}.\n")
    model.fit(train, train_emotions)
    confusion = report(test_emotions, model.predict_proba(test), model.classes_)

    with plt.rc_context(
        {"text.parse_math": False, "figure.constrained_layout.use": True}
    ):
        ConfusionMatrixDisplay(
            confusion.to_numpy(), display_labels=model.classes_
        ).plot(
            cmap="Blues", values_format=".2f", xticks_rotation="vertical"
        ).figure_.savefig(output_path(options, "confusion.png"))
    plot_emotions(model, test[:PICTURES_SHOWN]).figure.savefig(
        output_path(options, "emotions.png")
    )
    print(f"\nThe plots are in {options.out}.")


def main(options: argparse.Namespace) -> None:
    given = options.pictures
    if not given:
        print(
            "Give pictures to have their emotions named, or a folder with a folder for "
            "each emotion to learn from: python examples/emotions.py photo.jpg"
        )
    elif (
        len(given) == 1
        and given[0].is_dir()
        and not options.labels
        and is_sorted(given[0])
    ):
        learn_emotions(given[0], options)
    elif pictures := [file for path in given for file in pictures_in(path)]:
        name_emotions(pictures, options)
    else:
        raise ValueError(f"{given[0]} holds no pictures.")


if __name__ == "__main__":
    try:
        main(parse_options())
    except (OSError, ValueError, ModuleNotFoundError) as error:
        sys.exit(f"Error: {error}")
