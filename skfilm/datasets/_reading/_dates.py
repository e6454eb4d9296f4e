"""Dates and years as people write them."""

import datetime as dt
import math
import re
import unicodedata
from contextlib import suppress
from typing import Any, ClassVar, NamedTuple

import dateutil.parser
import numpy as np
import pandas as pd

from skfilm.datasets._reading._context import ReadContext
from skfilm.datasets._reading._text import (
    UnreadError,
    ambiguity_error,
    convert,
    distinct,
)

_FILM_YEARS = range(1870, 2200)
# How far ahead a film with a two-digit year may be scheduled.
_YEARS_AHEAD = 10
_LONGEST_DATE = 80
_EXCEL_EPOCH = dt.datetime(1899, 12, 30)
_UNIX_EPOCH = dt.datetime(1970, 1, 1)

_ISO = r"(19|20)[0-9]{2}-[0-9]{2}-[0-9]{2}([T ][0-9]{2}:[0-9]{2}:[0-9]{2})?"
_YEAR = re.compile(r"(?<![\d.])(1[89]\d\d|2[01]\d\d)(?!\d)")
_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)(?!\d)")
_YEAR_LAST = re.compile(
    r"(?:[A-Za-z]+,? )?(\d\d?) ?[-/.] ?(\d\d?) ?[-/.] ?(\d{4}|\d\d)(?:[,T ].*)?"
)
_ALL_IN_FIGURES = re.compile(r"\d+[^\w:]+\d+[^\w:]+\d++(?!:)")
_REMARK = re.compile(r"(?<=.)[(\[].*")
_SEASON = re.compile(
    r"q[1-4]|h[12]|spring|summer|autumn|fall|winter|early|mid|late|christmas|"
    r"primavera|verano|otoño|invierno|^\d{4}[年년] ?(\d\d?[月월])?$",
    re.IGNORECASE,
)
_SPANISH_MONTHS = (
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre "
    "diciembre"
)


class _Words(dateutil.parser.parserinfo):
    """dateutil's English, with Spanish months, and short years left for us to place."""

    JUMP: ClassVar = [*dateutil.parser.parserinfo.JUMP, "de", "del"]  # type: ignore[misc]
    MONTHS: ClassVar[list[Any]] = [  # type: ignore[misc]
        (*english, spanish, spanish[:3])
        for english, spanish in zip(
            dateutil.parser.parserinfo.MONTHS, _SPANISH_MONTHS.split(), strict=True
        )
    ]

    def convertyear(self, year: int, century_specified: bool = False) -> int:
        return year + _NO_CENTURY if year < 100 else year


_NO_CENTURY = 400  # Years 400 to 499 stand for '00 to '99, leap years included.
_WRITTEN = dateutil.parser.parser(_Words())


class _Moment(NamedTuple):
    year: int
    date: dt.datetime | None = None


def parse_years(texts: pd.Series, context: ReadContext) -> pd.Series:
    """Return the year in cells like "1994.0", "(I) (2019)" or "2019年"."""

    def parse(text: str) -> int:
        plain = unicodedata.normalize("NFKC", text)
        if year := _YEAR.search(re.sub(r"^([12])[.,' ](?=\d{3}$)", r"\1", plain)):
            return int(year[1])
        raise UnreadError("isn't a year")

    return convert(texts, parse, float, context)


def parse_dates(
    texts: pd.Series, hint: str, context: ReadContext, latest: pd.Series | None = None
) -> tuple[pd.Series, pd.Series]:
    """Return a column's whole dates, and its years, which partial dates give too.

    `hint` is any order that the header states. `latest` is the last year that each date
    can be in, where that is known, and settles two-digit years.
    """
    iso = texts.where(texts.str.fullmatch(_ISO))
    dates = pd.to_datetime(
        iso, format="ISO8601", errors="coerce", cache=False
    ).dt.as_unit("us")
    found = dates.dt.year.astype(float)
    is_other = (dates.isna() & (texts != "")).to_numpy()
    if is_other.any():
        limits = (found if latest is None else latest)[is_other].tolist()
        moments = _parse_moments(texts[is_other], hint, limits, context)
        dates[is_other] = pd.array([m and m.date for m in moments], "datetime64[us]")
        found[is_other] = np.array([m and m.year for m in moments], float)
        # A column of nothing but years loses nothing.
        if dates.notna().any() or not texts.str.fullmatch(r"\d*").all():
            partial = texts[dates.isna() & found.notna()]
            context.report(partial, f"{texts.name!r} has no day, and gave only a year")
    return dates, found


def _parse_moments(
    texts: pd.Series, hint: str, limits: list[float], context: ReadContext
) -> list[_Moment | None]:
    dayfirst = _is_day_first(texts, hint, context)
    # As pandas writes dates in JSON, where 0 is a day like any other.
    numbers = [
        int(text) for text in distinct(texts[texts.str.fullmatch("-?[0-9]{1,15}")])
    ]
    in_milliseconds = any(abs(number) > 1e11 for number in numbers) or (
        any(numbers) and not any(number % 86_400_000 for number in numbers)
    )
    moments = convert(
        texts,
        lambda text: _parse_moment(text, dayfirst, in_milliseconds),
        object,
        context,
    ).tolist()

    far_future = dt.date.today().year + _YEARS_AHEAD
    for position, (moment, limit) in enumerate(zip(moments, limits, strict=True)):
        if moment and moment.year not in _FILM_YEARS:
            latest = far_future if math.isnan(limit) else int(limit)
            year = latest - (latest - moment.year) % 100
            moments[position] = _Moment(year, None)
            with suppress(ValueError):  # 29 February '00 isn't a day of 1900.
                moments[position] = _Moment(
                    year, moment.date and moment.date.replace(year)
                )
    return moments


def _is_day_first(texts: pd.Series, hint: str, context: ReadContext) -> bool:
    """Settle a column's one order of day and month."""
    if context.dayfirst is not None:
        return context.dayfirst
    day_first, month_first, either = [], [], []
    for text in distinct(texts):
        if match := _YEAR_LAST.fullmatch(_tidy(text)):
            first, second = int(match[1]), int(match[2])
            if 12 < first <= 31 and second <= 12:
                day_first.append(text)
            elif 12 < second <= 31 and first <= 12:
                month_first.append(text)
            elif first != second and max(first, second) <= 12:
                either.append(text)

    remedy = "dayfirst=True or dayfirst=False"
    if day_first and month_first:
        doubt = f"has its day first, but {month_first[0]!r} has its month first"
        raise ambiguity_error(texts, day_first[0], doubt, f"{remedy}, or correct one")
    if day_first or month_first or not either:
        return bool(day_first)
    if stated := re.search(r"\b(?:(dd?|day|día)|mm?|month|mes)[-/.]", hint.lower()):
        return bool(stated[1])
    doubt = "may have its day or its month first, and no other date settles it"
    raise ambiguity_error(texts, either[0], doubt, remedy)


def _tidy(text: str) -> str:
    """Drop a remark such as "(United States)"."""
    return _REMARK.sub("", unicodedata.normalize("NFKC", text[:_LONGEST_DATE])).strip()


def _parse_moment(text: str, dayfirst: bool, in_milliseconds: bool) -> _Moment:
    try:
        moment = _read_moment(_tidy(text), dayfirst, in_milliseconds)
    except (ValueError, ArithmeticError):
        raise UnreadError("isn't a date") from None
    if moment.year not in _FILM_YEARS and moment.year // 100 != _NO_CENTURY // 100:
        raise UnreadError("isn't a date")
    return moment


def _read_moment(text: str, dayfirst: bool, in_milliseconds: bool) -> _Moment:
    if match := _YEAR_FIRST.match(text):
        if re.match(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d", text):
            date = dt.datetime.fromisoformat(text[:19])
        else:
            date = dt.datetime(int(match[1]), int(match[2]), int(match[3]))
    elif match := _YEAR_LAST.fullmatch(text):
        first, second, year = map(int, match.groups())
        day, month = (first, second) if dayfirst else (second, first)
        date = dt.datetime(year + _NO_CENTURY if year < 100 else year, month, day)
    elif _NUMBER.fullmatch(text):
        return _from_number(float(text), in_milliseconds)
    elif _SEASON.search(text) and (year_in := _YEAR.search(text)):
        return _Moment(int(year_in[1]))
    elif _ALL_IN_FIGURES.search(text):
        raise ValueError("dateutil would guess at the order")
    else:
        # A part that the text lacks shows as a difference between two defaults.
        date = again = _WRITTEN.parse(text, default=dt.datetime(4, 1, 1), ignoretz=True)
        if date.year == 4 or 1 in (date.month, date.day):
            again = _WRITTEN.parse(text, default=dt.datetime(8, 3, 2), ignoretz=True)
        if date.year != again.year:
            raise ValueError("no year")
        if date != again:
            return _Moment(date.year)
    return _Moment(date.year, date)


def _from_number(number: float, in_milliseconds: bool) -> _Moment:
    """Read a year, a spreadsheet's serial number, 20151218, or Unix time."""
    if in_milliseconds:
        date = _UNIX_EPOCH + dt.timedelta(milliseconds=number)
    elif int(number) in _FILM_YEARS:
        return _Moment(int(number))
    elif _FILM_YEARS.stop <= number < 100_000:
        date = _EXCEL_EPOCH + dt.timedelta(days=number)
    elif number // 10_000 in _FILM_YEARS:
        date = dt.datetime.strptime(str(int(number)), "%Y%m%d")
    elif abs(number) >= 1e8:
        date = _UNIX_EPOCH + dt.timedelta(seconds=number)
    else:
        raise ValueError("not a date")
    return _Moment(date.year, date)
