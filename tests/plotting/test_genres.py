import numpy as np
import pandas as pd
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager

from skfilm.plotting import plot_genre_scores

TRUTH = [[0, 1, 0], [1, 1, 0], [0, 1, 0]]
PREDICTED = [[1, 1, 0], [1, 0, 0], [0, 1, 0]]


def test_shows_precision_recall_and_support_commonest_first():
    ax = plot_genre_scores(
        pd.DataFrame(TRUTH, columns=["War", "Drama", r"$\x$"]), PREDICTED
    )
    ax.figure.canvas.draw()
    precision, recall = (line.get_xdata() for line in ax.lines)
    np.testing.assert_allclose(precision, [1, 0.5, np.nan])
    np.testing.assert_allclose(recall, [2 / 3, 1, np.nan])
    assert [label.get_text() for label in ax.get_yticklabels()[:2]] == ["Drama", "War"]
    assert [label.get_text() for label in ax.child_axes[0].get_yticklabels()] == [
        "3",
        "1",
        "0",
    ]


def test_wrong_number_of_names():
    with pytest.raises(ValueError, match="1 names, but y_true has 3"):
        plot_genre_scores(TRUTH, PREDICTED, ["War"])


@pytest.fixture
def system_fonts(monkeypatch):
    """Leave only matplotlib's default family, and the paths that the test adds."""
    fonts, paths = font_manager.fontManager, []
    kept = [
        font
        for font in fonts.ttflist
        if font.name.startswith(("DejaVu", "Last Resort"))
    ]
    monkeypatch.setattr(fonts, "ttflist", kept)
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: paths)
    return paths


def test_without_a_chinese_font_the_user_is_told_once(system_fonts):
    with pytest.warns(UserWarning, match="Noto Sans CJK") as caught:
        plot_genre_scores(
            TRUTH, PREDICTED, ["剧情", "喜剧", "动作"]
        ).figure.canvas.draw()
    assert len(caught) == 1


def test_a_newly_installed_chinese_font_is_used(system_fonts, tmp_path):
    font = FontBuilder(1000)
    font.setupGlyphOrder([".notdef", "blank"])
    font.setupCharacterMap(dict.fromkeys(map(ord, "剧情喜"), "blank"))
    font.setupGlyf({name: TTGlyphPen(None).glyph() for name in (".notdef", "blank")})
    font.setupHorizontalMetrics(dict.fromkeys((".notdef", "blank"), (1000, 0)))
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Generated Han", "styleName": "Regular"})
    font.setupOS2()
    font.setupPost()
    font.save(tmp_path / "han.ttf")
    system_fonts.append(str(tmp_path / "han.ttf"))

    ax = plot_genre_scores(TRUTH, PREDICTED, ["剧情", "喜剧", "War"])
    ax.figure.canvas.draw()  # A missing glyph would warn.
    assert "Generated Han" in ax.get_yticklabels()[0].get_fontfamily()
