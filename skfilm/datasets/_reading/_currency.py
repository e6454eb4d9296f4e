"""How each currency is written, from the Unicode locale data that Babel carries."""

import locale
import re
import unicodedata
from contextlib import suppress
from functools import cache

import regex
from babel import Locale, UnknownLocaleError, numbers

# Common signs that the locale data lacks.
_OTHER_SIGNS = {
    "USD": "us$ 美元 美金 달러",
    "CAD": "c$",
    "AUD": "au$",
    "CNY": "元 rmb",
    "HKD": "港元 港币",
    "INR": "rs",
    "RUB": "руб",
}
# What suggests a currency where there is no sign: a script, or its words for numbers.
_HINTS = {
    "KRW": r"\p{Hangul}",
    "JPY": r"[\p{Hiragana}\p{Katakana}億興費]",
    "CNY": r"\p{Han}",
    "INR": r"₹|(?<![a-z])(cr|crores?|lakhs?|lacs?|inr)\b",
    "RUB": r"\p{Cyrillic}",
    "EUR": r"€|\beur",
    "GBP": r"£|\bgbp",
}


def check_currency(currency: str) -> None:
    """Refuse anything but a currency's code."""
    if currency != "USD" and not numbers.is_currency(currency):
        raise ValueError(
            f"currency must be an ISO 4217 code, such as 'USD', 'EUR' or 'CNY', not "
            f"{currency!r}."
        )


def currency_name(currency: str) -> str:
    """Return a name like "US dollars"."""
    return numbers.get_currency_name(currency, 2, "en")


def without_signs(text: str, currency: str) -> str:
    """Return text in lower case, less this currency's code, symbols and names."""
    return _signs_of(currency).sub(" ", text.casefold()) if text else text


def suggested_currency(texts: list[str]) -> str | None:
    """Return the currency that those texts suggest which have no sign of dollars."""
    joined = "\n".join(texts).casefold()
    for currency in (c for c, hint in _HINTS.items() if regex.search(hint, joined)):
        hinting = (t for t in texts if regex.search(_HINTS[currency], t.casefold()))
        if any(without_signs(text, "USD") == text.casefold() for text in hinting):
            return currency
    return None


def currency_of_locale(identifier: str) -> str | None:
    """Return the currency of a spreadsheet's locale: "1009" or "en-CA"."""
    with suppress(ValueError, KeyError):
        identifier = locale.windows_locale[int(identifier, 16) & 0xFFFF]
    territory = re.split("[-_]", identifier)[-1].upper()
    return next(iter(numbers.get_territory_currencies(territory)), None)


@cache
def _signs_of(currency: str) -> re.Pattern[str]:
    locales = [Locale("en"), Locale("es")]
    with suppress(UnknownLocaleError):  # A code starts with its country's, if any.
        locales.append(Locale.parse(f"und_{currency[:2]}"))
    written = [currency, _OTHER_SIGNS.get(currency, "")]
    for place in locales:
        written.append(numbers.get_currency_symbol(currency, place))
        written += (numbers.get_currency_name(currency, n, place) for n in (1, 2))
    signs = unicodedata.normalize("NFKC", " ".join(written)).casefold().split()
    longest_first = sorted({sign.rstrip(".") for sign in signs}, key=len, reverse=True)
    # "$m" starts with a sign, and "rsd" doesn't.
    ends = [re.escape(s) + "(?![a-z])" * s[-1].isalpha() for s in longest_first]
    return re.compile("|".join(ends))
