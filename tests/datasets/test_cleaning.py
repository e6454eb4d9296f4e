import pandas as pd
import pytest

from skfilm.datasets import drop_untaggable

FILMS = pd.DataFrame(
    [
        ("彼得（Tom Holland饰）回到纽约。", "动作"),
        ("A cook from Beijing (北京) opens a small restaurant in Paris.", ["Comedy"]),
        ("Él está aquí.", "Drama|War"),
        (" - ", "Drama"),
        (None, None),
        ("A spy.", []),
        ("一个间谍。", "[]"),
    ],
    columns=["synopsis", "genres"],
    index=list("abcdefg"),
)


@pytest.mark.parametrize(
    ("script", "expected"), [(None, "abc"), ("Han", "a"), ("Latin", "bc")]
)
def test_drops_and_counts(script, expected):
    kept, dropped = drop_untaggable(FILMS, script)
    pd.testing.assert_frame_equal(kept, FILMS.loc[list(expected)])
    assert dropped.to_dict() == {
        "no synopsis": 2,
        "no genre": 2,
        "wrong script": 3 - len(expected),
    }


def test_bad_input():
    with pytest.raises(ValueError, match="'Han' for Chinese"):
        drop_untaggable(FILMS, "zh")
    with pytest.raises(ValueError, match="no 'genres' column"):
        drop_untaggable(FILMS[["synopsis"]])
