"""Money, votes, ratings and runtimes as people write them."""

import math
import re
import unicodedata
from contextlib import suppress
from functools import cache, partial

import pandas as pd
from price_parser import parse_price

from skfilm.datasets._reading._context import ReadContext
from skfilm.datasets._reading._text import (
    UnreadError,
    ambiguity_error,
    convert,
    distinct,
)
from skfilm.datasets._reading._units import amount_unit, best_rating, minutes_unit

_LONGEST_NUMBER = 60
_PLAIN = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.IGNORECASE)
_WHOLE = r"[0-9]{1,15}(\.0)?"
_DIGITS = re.compile(r"\.?\d(?:[\d.,' ]*\d)?")
# Groups of three, or India's of two, then any fraction after another mark.
_WELL_GROUPED = re.compile(
    r"(?:\d*|\d{1,3}([.,' ])(?:\d\d\1)*\d{3}(?:\1\d{3})*)(?:(?!\1)(?P<mark>[.,])\d+)?"
)
_TWO_READINGS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
_FRACTION = re.compile(r"\d([.,])(?:\d\d?|\d{4,})$")
_FOOTNOTE = re.compile(r"\[\d+\]|\*+$")
_REMARK = re.compile(r"\([^()]*\)$")
_CLOCK = re.compile(r"(?:0 days )?(\d+):([0-5]\d)(?::([0-5]\d))?")
_DURATION = re.compile(
    r"(?:pt|p0dt)?"
    r"(?:(\d+(?:[.,]\d+)?) ?(?:h|hrs?|hours?|horas?|小时)[.,]? ?(?:and |y )?)?"
    r"(?:(\d+(?:[.,]\d+)?) ?(?:m|mn|mins?|minutes?|minutos?|分钟?|['’′])?\.? ?)?"
    r"(?:(?<!\d)(\d+) ?(?:s|secs?|seconds?|秒))?"
)


def parse_money(texts: pd.Series, unit: str, context: ReadContext) -> pd.Series:
    """Return US dollars. Zero stands for unknown in the usual sources."""
    dollars = _parse_amounts(texts, unit, context)
    context.report(texts[dollars == 0], f"{texts.name!r} is 0, made missing")
    dollars = dollars.mask(dollars == 0)
    if dollars.max() < 5000:
        context.notes.append(
            f"{texts.name!r} is at most {dollars.max():g}, and was read as dollars. If "
            "it is in millions, put '(millions)' after its header or its name in "
            "columns="
        )
    return dollars


def parse_votes(texts: pd.Series, unit: str, context: ReadContext) -> pd.Series:
    """Return counts of votes."""
    votes = _parse_amounts(texts, unit, context)
    is_fraction = votes % 1 > 0
    if votes.max() < 1000 and texts[is_fraction].str.contains(r"\.\d{3}").any():
        # A Spanish 1.230 that some tool took for a decimal, and saved as 1.23.
        context.report(
            texts[is_fraction], f"{texts.name!r} has a point, read as thousands"
        )
        return votes.mask(is_fraction, (votes * 1000).round())
    context.report(
        texts[is_fraction], f"{texts.name!r} isn't a whole number, made missing"
    )
    return votes.mask(is_fraction)


def parse_ratings(
    texts: pd.Series, best: float, context: ReadContext, *, zero_is_missing: bool = True
) -> pd.Series:
    """Return ratings out of 10, from ratings out of `best`."""

    def parse(text: str) -> float:
        if stars := re.fullmatch(r"(★*)(½?)☆*", text):
            return 2.0 * len(stars[1]) + len(stars[2])
        digits, words = _split_number(text)
        top = best_rating(words) if words else best
        if top is None:
            raise UnreadError("isn't a number")
        rating = _number(digits, "," if "," in digits else ".")
        if not 0 <= rating <= top:
            raise UnreadError(f"isn't between 0 and {top:g}")
        if rating == 0 and zero_is_missing:
            raise UnreadError("is 0")
        return rating if top == 10 else rating * 10 / top

    return convert(texts, parse, float, context)


def parse_public_ratings(
    texts: pd.Series, unit: str, context: ReadContext
) -> pd.Series:
    """Return the public's ratings out of 10, unless the column has another scale."""
    best = best_rating(unit)
    remedy = "put its scale after its header or its name in columns=, as 'rating (/{})'"
    if (
        not best
        and texts.str.fullmatch(r"(1[1-9]|[2-9]\d|100)([.,]\d+)?").sum()
        > (texts != "").sum() / 2
    ):
        what = f"{texts.name!r} isn't out of 10, made missing; {remedy.format(100)}"
        context.report(texts[texts != ""], what)
        return pd.Series(math.nan, texts.index)
    ratings = parse_ratings(texts, best or 10, context)
    if not best and ratings.count() >= 20 and ratings.max() <= 5:
        context.notes.append(
            f"If {texts.name!r} is out of 5, not 10, {remedy.format(5)}"
        )
    return ratings


def parse_runtimes(texts: pd.Series, unit: str, context: ReadContext) -> pd.Series:
    """Return minutes."""
    return convert(
        texts, partial(_minutes, unit=minutes_unit(unit) or 1.0), float, context
    )


def _parse_amounts(texts: pd.Series, unit: str, context: ReadContext) -> pd.Series:
    header_scale = amount_unit(unit) or 1.0

    def split(text: str) -> tuple[str, float | None]:
        digits, words = _split_number(text)
        scale = amount_unit(words) if words else 1.0
        return digits, header_scale if scale == 1 else scale

    @cache
    def marks_in_column(is_scaled: bool) -> set[str]:
        """Return the sure decimal marks of bare numbers, or of those like "1.5M"."""
        marks = set()
        for text in distinct(texts):
            with suppress(UnreadError):
                digits, scale = split(text)
                if scale and (scale != 1) == is_scaled:
                    marks.update(_FRACTION.findall(digits))
                    if not is_scaled and len(re.split("[.,]", digits)[0]) > 3:
                        return set()  # Beside such sums, 1.234 is no fraction.
        return marks

    def parse(text: str) -> float:
        digits, scale = split(text)
        if scale is None:
            is_foreign = parse_price(text).currency not in (None, "$", "US$", "USD")
            is_foreign = is_foreign or "元" in text
            raise UnreadError("isn't in US dollars" if is_foreign else "isn't a number")
        decimal = None
        if doubtful := _TWO_READINGS.fullmatch(digits):
            decimal = context.decimal or _decimal_mark(
                doubtful[1], scale, marks_in_column(scale != 1)
            )
            if not decimal:
                doubt = "may have a decimal mark or a thousands mark"
                raise ambiguity_error(texts, text, doubt, "decimal='.' or decimal=','")
        amount = _number(digits, decimal)
        if amount < 0:
            raise UnreadError("is negative")
        return amount if scale == 1 else round(amount * scale, 2)

    return convert(texts, parse, float, context, _WHOLE if header_scale == 1 else None)


def _decimal_mark(mark: str, scale: float, in_column: set[str]) -> str | None:
    """Return the decimal mark for a number like 1.234, if that is clear."""
    if scale >= 1e9:  # No film has made a thousand billion.
        return mark
    if len(in_column) == 1:
        return next(iter(in_column))
    if scale <= 1e4:  # Nobody counts thousandths of a dollar.
        return "," if mark == "." else "."
    return None


def _split_number(text: str) -> tuple[str, str]:
    """Return a cell's first number, and the words around it."""
    if len(text) > _LONGEST_NUMBER:
        raise UnreadError("isn't a number")
    if _PLAIN.fullmatch(text):
        return text, ""
    text = _FOOTNOTE.sub("", unicodedata.normalize("NFKC", text)).replace("’", "'")
    if _PLAIN.fullmatch(exponent := text.replace(",", ".")) and "e" in text.lower():
        return exponent, ""
    digits = _DIGITS.search(text)
    if not digits or not _WELL_GROUPED.fullmatch(digits[0]):
        raise UnreadError("isn't a number")
    return digits[0], f"{text[: digits.start()]} {text[digits.end() :]}".strip()


def _number(digits: str, decimal: str | None) -> float:
    if decimal is None and (grouped := _WELL_GROUPED.fullmatch(digits)):
        decimal = grouped["mark"]
    if decimal != "," and _PLAIN.fullmatch(digits):
        number: float | None = float(digits)
    else:
        number = parse_price(digits, decimal_separator=decimal).amount_float
    if number is None or not math.isfinite(number):
        raise UnreadError("isn't a number")
    return number


def _minutes(text: str, unit: float) -> float:
    text = _REMARK.sub("", unicodedata.normalize("NFKC", text).lower()).strip()
    if len(text) > _LONGEST_NUMBER:
        raise UnreadError("isn't a duration")
    if _PLAIN.fullmatch(bare := text.replace(",", ".")):
        minutes = _number(bare, ".") * unit
    elif match := _CLOCK.fullmatch(text) or _DURATION.fullmatch(text):
        first, second, third = (float(n.replace(",", ".")) for n in match.groups("0"))
        minutes = first * 60 + second + third / 60
        if match.re is _CLOCK and first >= 10 and not match[3]:
            minutes /= 60  # 119:30 is minutes and seconds.
    else:
        raise UnreadError("isn't a duration")
    if minutes <= 0:
        raise UnreadError("is 0" if minutes == 0 else "is negative")
    return minutes
