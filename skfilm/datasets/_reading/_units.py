"""The words around a number, in its cell or its header: "$", "million", "out of 5"."""

import re

from skfilm.datasets._reading._currency import without_signs

_SCALES = {
    "k, thousand, thousands, 000, 000s, mil, miles, тыс, 千, 천": 1e3,
    "万, 萬, 만": 1e4,
    "lakh, lakhs, lac, lacs": 1e5,
    "m, mm, mn, mill, million, millions, millón, millon, millones": 1e6,
    "mio, millionen, mln, milioni, milhões, млн, 百万, 백만": 1e6,
    "千万, 천만, cr, crore, crores": 1e7,
    "亿, 億, 억": 1e8,
    "b, bn, billion, billions, mrd, млрд": 1e9,
}
_SCALE_OF = {w: scale for words, scale in _SCALES.items() for w in words.split(", ")}
# Words that change nothing: what is counted, and remarks.
_PLAIN = {"in", "en", "de", "of", "estimated", "estimado", "est", "approx"}
_PLAIN |= {"votes", "votos", "人", "评价", "명"}
_MINUTES = {"m", "min", "mins", "minute", "minutes", "minutos", "分钟", "分", "분"}
_HOURS = {"h", "hr", "hrs", "hours", "horas", "小时"}
_SECONDS = {"s", "sec", "secs", "seconds", "segundos", "秒"}

_WORD = re.compile(r"百万|千万|[千万亿人]|[^\W_]+|[^\s_()\[\].,'’~≈]")
_BEST_RATING = re.compile(
    r"[(\[]?(?:/|out of|sobre|de|[01] ?(?:-|–|to))? ?([1-9]\d*)[)\]]?"
)


def amount_unit(text: str, currency: str) -> float | None:
    """Return what these words multiply an amount by, if all are known."""
    words = [w for w in _WORD.findall(without_signs(text, currency)) if w not in _PLAIN]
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


def header_unit(text: str, column: str, currency: str) -> float | None:
    """Return the size of a unit that suits the column, else None."""
    if column in ("rating", "user_rating"):
        return best_rating(text)
    if column == "runtime":
        return minutes_unit(text)
    if column == "year":
        return 1.0 if text.startswith("(") else None
    return amount_unit(text, currency)
