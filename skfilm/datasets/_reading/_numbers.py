"""Money, votes, ratings and runtimes as people write them."""

import math
import re
import unicodedata
from contextlib import suppress
from functools import cache, partial

import numpy as np
import pandas as pd

from skfilm.datasets._reading._context import ReadContext
from skfilm.datasets._reading._currency import (
    currency_name,
    suggested_currency,
)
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
# A whole number that a program wrote as a float shows no fraction.
_WHOLE_FLOAT = re.compile(r"\d{4,}[.,]0+")
# No film costs so few dollars, or has made so many: the record is 2.9 billion.
_FEWEST_DOLLARS, _MOST_DOLLARS = 5000, 1e10
# East Asia writes 120 million as 1亿2000万.
_TWO_UNITS = re.compile(r"(\D*[\d,]+[亿億억万萬만]) ?(\d.*)")
_FOOTNOTE = re.compile(r"\*+$")
_REMARK = re.compile(r"\([^()]*\)$")
_CLOCK = re.compile(r"(?:0 days )?(\d+):([0-5]\d)(?::([0-5]\d))?")
_DURATION = re.compile(
    r"(?:pt|p0dt)?"
    r"(?:(\d+(?:[.,]\d+)?) ?(?:h|hrs?|hours?|horas?|小时|時間|시간)"
    r"[.,]? ?(?:and |y )?)?"
    r"(?:(\d+(?:[.,]\d+)?) ?(?:mn?|mins?|minutes?|minutos?|分钟?|['’′분])?\.? ?)?"
    r"(?:(?<!\d)(\d+) ?(?:s|secs?|seconds?|秒))?"
)


def parse_money(texts: pd.Series, unit: str, context: ReadContext) -> pd.Series:
    """Return amounts in the read's currency. Zero is unknown in the usual sources."""
    name, currency = str(texts.name), context.currency
    amounts = _parse_amounts(texts, unit, context, is_money=True)
    context.report(texts[amounts == 0], f"{name!r} is 0, made missing")
    if not amounts.count() and texts.str.contains(r"\d").any():
        context.notes.append(f"If {name!r} is in another currency, pass currency=")
    amounts = amounts.mask(amounts == 0)
    if amounts.max() < _FEWEST_DOLLARS:
        context.notes.append(
            f"{name!r} is at most {amounts.max():g}, and was read as it is. If it is "
            "in millions, put '(millions)' after its header or its name in columns="
        )
    if currency == "USD":
        examples = texts.iloc[np.flatnonzero(amounts.notna())[:20]].tolist()
        other = suggested_currency([f"{name} {unit} {text}" for text in examples])
        if other or amounts.max() > _MOST_DOLLARS:
            context.notes.append(
                f"{name!r} is probably not dollars, but was read as it is. Pass its "
                f"code as currency={repr(other) if other else ''}"
            )
    return amounts


def parse_votes(texts: pd.Series, unit: str, context: ReadContext) -> pd.Series:
    """Return counts of votes."""
    votes = _parse_amounts(texts, unit, context, is_money=False)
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
        rating = _number(digits.replace(",", "."), ".")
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
    parse = partial(_minutes, unit=minutes_unit(unit) or 1.0)
    minutes = convert(texts, parse, float, context)
    is_in_hours = minutes.max() < 5 and (minutes % 1 > 0).any()
    if not unit and (is_in_hours or (minutes > 1000).sum() > minutes.count() / 2):
        context.notes.append(
            f"{texts.name!r} was read as minutes. If it isn't, put '(hours)' or "
            "'(seconds)' after its header or its name in columns="
        )
    return minutes


def _parse_amounts(
    texts: pd.Series, unit: str, context: ReadContext, *, is_money: bool
) -> pd.Series:
    unit_of = cache(partial(amount_unit, currency=context.currency))
    header_scale = unit_of(unit) or 1.0

    def split(text: str) -> tuple[str, float]:
        digits, words = _split_number(text)
        if (scale := unit_of(words)) is None:
            if is_money and not re.search(r"[-\d]", words):
                raise UnreadError(f"isn't in {currency_name(context.currency)}")
            raise UnreadError("isn't a number")
        return digits, header_scale if scale == 1 else scale

    @cache
    def is_decimal(mark: str, scale: float) -> bool | None:
        alike = []  # Bare numbers, or those like "1.5M".
        for text in distinct(texts):
            with suppress(UnreadError):
                digits, own_scale = split(text)
                alike += [digits] * ((own_scale == 1) == (scale == 1))
        return _is_decimal(mark, scale, alike, is_money)

    def parse(text: str) -> float:
        if len(text) <= _LONGEST_NUMBER and (parts := _TWO_UNITS.fullmatch(text)):
            large, small = (parse(part) for part in parts.groups())
            size = unit_of(parts[1][-1]) or 0
            if not max(size / 1e4, 100) <= small < size:  # In speech, 1亿2 is 1.2亿.
                raise UnreadError("isn't a number")
            return large + small
        digits, scale = split(text)
        decimal = None
        if doubtful := _TWO_READINGS.fullmatch(digits):
            mark = doubtful[1]
            verdict = (
                mark == context.decimal if context.decimal else is_decimal(mark, scale)
            )
            if verdict is None:
                doubt = "may have a decimal mark or a thousands mark"
                raise ambiguity_error(texts, text, doubt, "decimal='.' or decimal=','")
            decimal = mark if verdict else ""
        amount = _number(digits, decimal)
        if amount < 0:
            raise UnreadError("is negative")
        return amount if scale == 1 else round(amount * scale, 2)

    return convert(texts, parse, float, context, _WHOLE if header_scale == 1 else None)


def _is_decimal(
    mark: str, scale: float, column: list[str], is_money: bool
) -> bool | None:
    """Tell whether the mark in a number like 1.234 is decimal, if that is clear.

    The column's other numbers decide. Only where they show nothing do we guess.
    """
    sure = [digits for digits in column if not _TWO_READINGS.fullmatch(digits)]
    verdicts = set()
    for grouped in filter(None, map(_WELL_GROUPED.fullmatch, sure)):
        if grouped[1] == mark:
            verdicts.add(False)
        if grouped["mark"] and not _WHOLE_FLOAT.fullmatch(grouped[0]):
            verdicts.add(grouped["mark"] == mark)
    if len(verdicts) == 1:
        return verdicts.pop()
    if scale >= 1e9:  # No film has made a thousand billion.
        return True
    if scale in (1e4, 1e5, 1e7, 1e8):  # Asia's units go with the decimal point.
        return mark == "."
    if scale > 1e3:  # Read as thousands, "$33.125 million" would be past any gross.
        is_huge = any(re.fullmatch(r"\d{2,3}\.\d{3}", digits) for digits in column)
        return (is_huge and mark == ".") or None
    # Nobody counts thousandths of a dollar, unless these are millions: 150, 33.125.
    is_small = len(sure) > len(column) / 2 and all(len(digits) < 4 for digits in sure)
    return is_money and is_small and mark == "."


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
    """Return a number, given its decimal mark: "" for none, or None to find it."""
    if decimal is None and (grouped := _WELL_GROUPED.fullmatch(digits)):
        decimal = grouped["mark"] or ""
    if decimal is not None:
        digits = "".join(c for c in digits if c == decimal or c not in ".,' ")
    digits = digits.replace(",", ".")
    if not _PLAIN.fullmatch(digits) or not math.isfinite(float(digits)):
        raise UnreadError("isn't a number")
    return float(digits)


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
