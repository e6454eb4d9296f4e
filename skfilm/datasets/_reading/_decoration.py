"""What scraping leaves on titles and names: markup, footnote marks and roles."""

import html
import re
from html.entities import html5

import pandas as pd

from skfilm.datasets._reading._text import rewrite

_PEOPLE = ("cast", "directors", "writers")
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7}|#[xX][\da-fA-F]{1,6}|\w+);")
_HAS_MARKS = re.compile(r"[&<\[†‡]")
_LINE_BREAK = re.compile(r"<br ?/?>")
_MARKUP = re.compile(
    r"</?(a|b|em|i|p|span|strong)( [^<>]*)?>|(?<=[ -~])[†‡]|"
    r"(?<=[^\[]) ?\[(\d{1,3}|[a-z]{1,2}|(n|nb|note|#) ?\d+|citation needed)\]"
)
# "(II)" and "(Jr.)" tell two people apart. A company's "(MGM)" is part of its name.
_ROLE = re.compile(r" ?[(（](?! ?([IVXL]+|[JS]r\.?|hijo) ?\))[^()（）]*[)）]")
_REMARK = re.compile(r" \((?:as |in |[a-z-]{4})[^()]*\)(?![ ]\w)")
_AROUND_A_NAME = re.compile(
    r"^(\w+( \w+)?[:：]|(Directed|Written|Screenplay|Story) by) ?| (as|饰|\.\.\.) .*|"
    r"(?<!\*)\*+$| et al\.?$|^\d+ more( credits?)?$|^更多\.\.\.$"
)
# Quick tests of a whole column, in the syntax of Arrow's regular expressions.
_MAY_BE_MARKED = r"&#?\w+;|[<\[†‡]"


def may_be_decorated(column: str) -> str:
    """Return a pattern that finds every cell which `bare_name` would change."""
    if column in _PEOPLE:
        return _MAY_BE_MARKED + r"|[(（:：*饰]|\.\.\.| (?:as |by |et al|more)"
    return _MAY_BE_MARKED + r"| \([a-z]"


def without_markup(texts: pd.Series) -> pd.Series:
    """Return a column's cells without HTML or footnote marks."""
    return rewrite(texts, _MAY_BE_MARKED, _unmarked)


def without_remarks(text: str, column: str) -> str:
    """Return a cell of names without markup, or the roles that it has in brackets."""
    return (_ROLE if column in _PEOPLE else _REMARK).sub("", _unmarked(text)).strip()


def bare_name(name: str, column: str) -> str:
    """Return "Ann Lee" for "Ann Lee (story)", "Ann Lee as Jo" or "Novel: Ann Lee"."""
    name = without_remarks(name, column)
    return _AROUND_A_NAME.sub("", name).strip() if column in _PEOPLE else name


def _unmarked(text: str) -> str:
    if not _HAS_MARKS.search(text):
        return text
    return _MARKUP.sub("", _LINE_BREAK.sub("\n", _ENTITY.sub(_character, text))).strip()


def _character(entity: re.Match[str]) -> str:
    # html.unescape alone would find "&not" in "&notable;".
    if entity[1].startswith("#") or f"{entity[1]};" in html5:
        return html.unescape(f"&{entity[1]};").replace("\xa0", " ")
    return entity[0].replace("amp;", "")
