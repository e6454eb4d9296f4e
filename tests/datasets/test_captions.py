import pandas as pd
import pytest

from skfilm.datasets import label_captions


@pytest.mark.parametrize(
    ("caption", "expected"),
    [
        ("sunday😊#brunch", "blush"),
        ("😂😂 again 😂", "joy"),
        ("❤\ufe0f and ❤ and ❤\ufe0e", "heart"),
        ("😎\U0001f3fd", "sunglasses"),
        ("😜 with 🍕", "tongue"),
        ("😭😔", None),
        ("💙 ♥", None),
        ("❤\ufe0f\u200d🔥", None),
        ("👩\U0001f3fd\u200d❤\ufe0f\u200d👨 😠", "angry"),
        ("", None),
        (None, None),
    ],
)
def test_exactly_one_of_the_eight(caption, expected):
    (label,) = label_captions([caption])
    assert pd.isna(label) if expected is None else label == expected


def test_other_emojis_and_the_index():
    captions = pd.Series(["👍\U0001f3ff👍", "😊"], index=[7, 3])
    assert label_captions(captions, emojis={"👍": "yes"}).dropna().to_dict() == {
        7: "yes"
    }
    with pytest.raises(ValueError, match=r"keys \['yes'\]"):
        label_captions(captions, emojis={"yes": "👍"})
