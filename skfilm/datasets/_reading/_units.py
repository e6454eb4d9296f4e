"""The words around a number, in its cell or its header: "$", "million", "out of 5"."""

import re

_SCALES = {
    "k, thousand, thousands, 000, 000s, mil, miles, 千": 1e3,
    "万": 1e4,
    "m, mm, mn, musd, mill, million, millions, millón, millon, millones, 百万": 1e6,
    "千万": 1e7,
    "亿": 1e8,
    "b, bn, billion, billions": 1e9,
}
_SCALE_OF = {w: scale for words, scale in _SCALES.items() for w in words.split(", ")}
# Words that change nothing: the unit that we expect, and remarks.
_PLAIN = {"in", "en", "de", "of", "us", "usd", "dollar", "dollars", "dólares", "美元"}
_PLAIN |= {"estimated", "estimado", "est", "approx", "votes", "votos", "人", "评价"}
_MINUTES = {"m", "min", "mins", "minute", "minutes", "minutos", "分钟"}
_HOURS = {"h", "hr", "hrs", "hours", "horas", "小时"}
_SECONDS = {"s", "sec", "secs", "seconds", "segundos", "秒"}

_WORD = re.compile(r"百万|千万|[千万亿人]|[^\W_]+|[^\s_$()\[\].,'’~≈]")
_BEST_RATING = re.compile(
    r"[(\[]?(?:/|out of|sobre|de|[01] ?(?:-|–|to))? ?([1-9]\d*)[)\]]?"
)


def amount_unit(text: str) -> float | None:
    """Return what these words multiply dollars or votes by, if they are known."""
    words = [word for word in _WORD.findall(text.casefold()) if word not in _PLAIN]
    if words == ["mil", "millones"]:
        return 1e9
    if words == ["mil"] and "$" in text:  # A thousand in Spanish, a million in slang.
        return None
    if len(words) > 1:
        return None
    return _SCALE_OF.get(words[0]) if words else 1.0


def best_rating(text: str) -> float | None:
    """Return the top of the scale that "/5", "(0-100)" or "%" names, else None."""
    if text.strip("()[] ") == "%":
        return 100.0
    match = _BEST_RATING.fullmatch(text.strip().casefold())
    return (
        float(match[1]) if match and match[1] in {"4", "5", "10", "20", "100"} else None
    )


def minutes_unit(text: str) -> float | None:
    """Return how many minutes a unit of time is, or None if it isn't one."""
    words = set(_WORD.findall(text.casefold())) - _PLAIN
    units = ((_MINUTES, 1.0), (_HOURS, 60.0), (_SECONDS, 1 / 60))
    return next((minutes for names, minutes in units if words <= names), None)


def header_unit(text: str, column: str) -> float | None:
    """Return the size of a unit that suits the column, else None."""
    if column in ("rating", "user_rating"):
        return best_rating(text)
    if column == "runtime":
        return minutes_unit(text)
    if column == "year":
        return 1.0 if text.startswith("(") else None
    return amount_unit(text)
