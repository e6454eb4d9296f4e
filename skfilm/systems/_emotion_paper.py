"""The published emotion system: a fine-tuned ResNet50."""

from typing import Any

from skfilm.image._fine_tuner import ImageFineTuner


def paper_steps(
    backbone: Any, random_state: Any, verbose: bool
) -> list[tuple[str, Any]]:
    """Return the one step, ``model``."""
    tuner = ImageFineTuner(
        "resnet50" if backbone is None else backbone,
        frozen=0.83,
        hidden_layer_sizes=(512, 256),
        dropout=0.5,
        optimizer="sgd",
        learning_rate="auto",  # The published 1e-5, at the published size.
        epochs=10,
        momentum=0.9,
        random_state=random_state,
        verbose=verbose,
    )
    return [("model", tuner)]
