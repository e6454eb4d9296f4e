"""Fonts for labels, such as Chinese ones, that matplotlib's own font can't draw.

matplotlib falls back only on the families that it is given, so at its defaults such a
label is a row of boxes even where the system has a font for it.
"""

import warnings
from collections.abc import Iterable
from contextlib import suppress

import matplotlib as mpl
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.text import Text

# It has a placeholder for everything. Naming it stops a warning for each character.
_PLACEHOLDERS = "Last Resort High-Efficiency"


def with_fonts(ax: Axes) -> Axes:
    """Give the finished axes' texts the fonts that they need, and return the axes."""
    texts = [text for text in ax.findobj(Text) if not text.get_text().isascii()]
    families = _font_families(text.get_text() for text in texts)
    for text in texts:
        text.set_fontfamily(families)
    return ax


def _font_families(labels: Iterable[str]) -> list[str]:
    """Return the user's font families, then installed ones that the labels need.

    If some characters have no font at all, warn once.
    """
    families = list(mpl.rcParams["font.family"])
    missing = {
        character for label in labels for character in label if not character.isspace()
    }
    for family in families:
        missing -= _drawn_by(
            font_manager.findfont(font_manager.FontProperties(family=[family])), missing
        )
    if not missing:
        return families

    known = {font.fname for font in font_manager.fontManager.ttflist}
    # matplotlib's own list lacks any font that was installed after its first run.
    for path in sorted(known.union(font_manager.findSystemFonts()), key=_plain_first):
        with suppress(RuntimeError, OSError):  # Bitmap fonts, and broken files.
            name = font_manager.get_font(path).family_name
            if name != _PLACEHOLDERS and (drawn := _drawn_by(path, missing)):
                if path not in known:
                    font_manager.fontManager.addfont(path)
                families.append(name)
                missing -= drawn
        if not missing:
            return families
    warnings.warn(
        "No installed font has all the characters of these labels. For Chinese, "
        "install Noto Sans CJK (on Debian or Ubuntu: apt install fonts-noto-cjk), and "
        "restart Python.",
        stacklevel=4,
    )
    return [*families, _PLACEHOLDERS]


def _drawn_by(path: str, characters: set[str]) -> set[str]:
    font = font_manager.get_font(path)
    return {
        character for character in characters if font.get_char_index(ord(character))
    }


def _plain_first(path: str) -> tuple[bool, bool, str]:
    return "serif" in path.lower(), "regular" not in path.lower(), path
