"""Emotion labels from the emojis in captions."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import regex

from skfilm.table._validation import as_column

EMOTION_EMOJIS = {
    "😊": "blush",
    "😂": "joy",
    "❤": "heart",
    "😎": "sunglasses",
    "😜": "tongue",
    "😭": "sob",
    "😔": "pensive",
    "😠": "angry",
}

_STYLING = regex.compile(r"[\p{Emoji_Modifier}\p{Variation_Selector}]")
# Joined emojis are one: a heart on fire, or a couple with a heart, is not a heart.
_EMOJI = regex.compile(r"\p{Extended_Pictographic}(?:\u200d\p{Extended_Pictographic})*")


def label_captions(
    captions: Any, *, emojis: Mapping[str, str] | None = None
) -> pd.Series:
    """Label each caption that holds exactly one of eight emojis.

    The emoji may be repeated, and may have a skin tone or a variation selector. Emojis
    other than the eight are ignored.

    Parameters
    ----------
    captions : sequence of str
        The captions. Any may be missing.
    emojis : mapping of str to str, optional
        Each emoji's label. By default 😊 blush, 😂 joy, ❤ heart, 😎 sunglasses,
        😜 tongue, 😭 sob, 😔 pensive and 😠 angry.

    Returns
    -------
    Series of str
        The label, which is missing for a caption with none or several. It has the index
        of ``captions``.

    Examples
    --------
    >>> from skfilm.datasets import label_captions
    >>> label_captions(["At last 😎😎", "😂 or 😭?", "No emoji"]).tolist()
    ['sunglasses', nan, nan]
    """
    label_of = {
        _STYLING.sub("", emoji): label
        for emoji, label in (EMOTION_EMOJIS if emojis is None else emojis).items()
    }
    if unknown := [emoji for emoji in label_of if not _EMOJI.fullmatch(emoji)]:
        raise ValueError(
            f"emojis has the keys {unknown}. Each key must be one pictorial emoji, as "
            "in {'😊': 'blush'}."
        )

    def label(caption: Any) -> str | None:
        found = _EMOJI.findall(_STYLING.sub("", str(caption)))
        labels = {label_of[emoji] for emoji in found if emoji in label_of}
        return labels.pop() if len(labels) == 1 else None

    column = as_column(captions)
    return pd.Series(map(label, column), index=column.index, dtype="str", name="label")
