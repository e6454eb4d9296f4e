import numpy as np
import pytest
from sklearn.dummy import DummyClassifier

from skfilm.datasets import make_pictures
from skfilm.plotting import plot_emotions

PICTURES, _ = make_pictures(5, size=8)


def by_frequency(labels):
    return DummyClassifier().fit(np.zeros(len(labels)), labels)


def test_each_picture_has_its_top_three_as_plain_text():
    model = by_frequency(["sob"] * 4 + [r"$\oops$"] * 3 + ["joy"] * 2 + ["angry"])
    ax = plot_emotions(model, PICTURES)
    ax.figure.canvas.draw()
    assert len(ax.images) == 5
    expected = ["sob", "40%", r"\$\oops\$", "30%", "joy", "20%"]
    assert [text.get_text() for text in ax.texts] == expected * 5


@pytest.mark.filterwarnings("ignore:No installed font")
def test_chinese_labels_get_a_font():
    ax = plot_emotions(by_frequency(["快乐", "悲伤"]), PICTURES[:1])
    ax.figure.canvas.draw()  # A missing glyph would warn.
    assert len(ax.texts[0].get_fontfamily()) > 1


def test_two_classes_and_too_many_pictures():
    model = by_frequency([0, 1])
    assert len(plot_emotions(model, PICTURES[:1]).patches) == 2
    with pytest.raises(ValueError, match="65 pictures are too many"):
        plot_emotions(model, PICTURES * 13)
