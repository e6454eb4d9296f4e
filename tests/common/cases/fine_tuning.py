import skfilm
from tests.common.cases import Case
from tests.common.cases.images import pictures_on_disk

CASES = [
    Case(
        "ImageFineTuner",
        lambda: skfilm.ImageFineTuner(
            "simple", epochs=2, image_size=16, random_state=0
        ),
        pictures_on_disk,
        tolerance=1e-4,
    ),
    Case(
        "make_emotion_classifier-paper",
        lambda: skfilm.make_emotion_classifier("paper", backbone="simple").set_params(
            model__epochs=2, model__image_size=16
        ),
        pictures_on_disk,
        tolerance=1e-4,
        slow=True,
    ),
]
