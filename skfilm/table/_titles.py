"""The ways in which two sites write one film's title."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from skfilm.table._names import name_key

_ARTICLES = r"the|an?|el|l[aeo]s?|l['’]|una?|une|il|der|die|das"
_MOVED_ARTICLE = re.compile(rf"(.+), ?({_ARTICLES})\s*", re.IGNORECASE)
_BRACKETED = re.compile(r"(?: or)?\s\((?:a\.?k\.?a\.? )?([^()]+)\)(?=\s{0,2}(?:\(|$))")
_SUBTITLE = re.compile(r":\s|\s[-–—]{1,2}\s|,? or:? ")
_SERIES_END = re.compile(rf"{_SUBTITLE.pattern}| and the (?=\S+ )")
_AUTHOR = re.compile(r"(?!The |My )\S+ \S+(?:['’]s|(?<=s)['’]) (.+)")
_WORD = re.compile(r"[²³]|[^\s\-–—:,./+&²³]+")

_NUMBERS = "one two three four five six seven eight nine ten eleven twelve thirteen"
_NUMERALS = "i ii iii iv v vi vii viii ix x xi xii xiii"
_SPELLINGS = {
    word: str(number)
    for words in (_NUMBERS, _NUMERALS)
    for number, word in enumerate(words.split(), 1)
} | {"doctor": "dr", "versus": "vs"}
_FILLERS = {"the", "a", "an", "and", "part", "chapter", "vol", "volume", "episode"}
# Under these lengths, one letter or one word is what tells two films apart. Chosen on
# MovieLens's and IMDb's titles of the same 7,450 films.
_LETTERS_FOR_A_SLIP, _WORDS_FOR_A_CHANGE = 12, 4
_LETTERS_OF_AN_ENDING, _WORDS_OF_AN_ENDING = 7, 3

Words = tuple[str, ...]


class Likeness(IntEnum):
    """How two titles compare, from the least alike."""

    NONE = 0
    NEAR = 1
    """One leaves out a subtitle, or differs a little, as a sequel's might."""
    WITHOUT_SERIES = 2
    OTHER_SPELLING = 3
    SAME = 4
    """Equal, but for other names in brackets."""


class TitleForms(NamedTuple):
    """A title's words, without their fillers and with their numbers in digits."""

    keys: list[str]
    """The keys of the title, and of each other name that it gives in brackets."""
    wholes: set[Words]
    """The words of each of those."""
    endings: set[Words]
    """What follows the name of a series or an author."""
    beginnings: set[Words]
    """What precedes a subtitle."""


@lru_cache(50_000)
def title_key(title: str) -> str:
    """Return what "Fast & the Furious, The" and "The Fast and the Furious" share."""
    return name_key(_in_order(title).replace("&", " and "))


def title_words(title: str) -> Words:
    """Return the words that tell a title from others."""
    return tuple(filter(None, map(_plain_word, _WORD.findall(title))))


def plain_title(title: str) -> str:
    """Return a title as it is said: its article first, and no name in brackets."""
    return _in_order(_BRACKETED.split(title)[0].strip())


def series_of(title: str) -> tuple[str, bool]:
    """Return the name that a film's series would have, and if the title adds to it."""
    first, *others = _SERIES_END.split(plain_title(title))
    words = title_words(first)
    is_numbered = len(words) > 1 and words[-1].isdigit() and len(words[-1]) < 3
    return " ".join(words[:-1] if is_numbered else words), is_numbered or bool(others)


def title_likeness(title: str, other: str) -> Likeness:
    """Tell how surely two titles name one film."""
    ours, theirs = _forms(title), _forms(other)
    if ours.keys[0] == theirs.keys[0]:
        return Likeness.SAME
    shared = ours.wholes & theirs.wholes
    # An article is all that tells "Fear" from "The Fear".
    if {*ours.keys} & {*theirs.keys} or any(len(words) > 1 for words in shared):
        return Likeness.OTHER_SPELLING
    if ours.wholes & theirs.endings or ours.endings & theirs.wholes:
        return Likeness.WITHOUT_SERIES
    is_near = (
        ours.wholes & theirs.beginnings
        or ours.beginnings & theirs.wholes
        or any(_are_near(one, two) for one in ours.wholes for two in theirs.wholes)
    )
    return Likeness.NEAR if is_near else Likeness.NONE


def _in_order(title: str) -> str:
    if "," in title and (moved := _MOVED_ARTICLE.fullmatch(title)):
        return f"{moved[2]} {moved[1]}"
    return title


@lru_cache(50_000)
def _plain_word(word: str) -> str:
    key = name_key(word)
    return "" if key in _FILLERS else _SPELLINGS.get(key, key)


@lru_cache(50_000)
def _forms(title: str) -> TitleForms:
    wholes, endings, beginnings = set(), set(), set()
    names = [_in_order(name) for name in _BRACKETED.split(title) if name.strip()]
    for name in names:
        wholes.add(words := title_words(name))
        if words[-1:] in [("1",), ("movie",), ("3d",)]:  # "Dune: Part One" is "Dune".
            beginnings.add(words[:-1])
        if author := _AUTHOR.fullmatch(name):
            endings.add(title_words(author[1]))
        parts = [part for part in map(title_words, _SUBTITLE.split(name)) if part]
        if len(parts) > 1 and not _is_number(parts[-1]):
            endings.add(parts[-1])
            beginnings |= {parts[0], sum(parts[:-1], ())}
            series = parts[0][:-1] if parts[0][-1].isdigit() else parts[0]
            wholes.add(series + parts[-1])  # Sites differ on whether to number it.
    endings = {
        words for words in endings if len("".join(words)) >= _LETTERS_OF_AN_ENDING
    }
    return TitleForms([*map(title_key, names)], wholes - {()}, endings, beginnings)


def _is_number(words: Words) -> bool:
    return all(word.isdigit() for word in words)


def _are_near(one: Words, other: Words) -> bool:
    if [w for w in one if w.isdigit()] != [w for w in other if w.isdigit()]:
        return False
    shorter, longer = sorted([one, other], key=len)
    letters = "".join(shorter)
    slips = Levenshtein.distance(letters, "".join(longer))
    if slips <= (len(letters) >= _LETTERS_FOR_A_SLIP):
        return True
    if len(shorter) < len(longer):
        is_ending = longer[-len(shorter) :] == shorter
        return is_ending and len(shorter) >= _WORDS_OF_AN_ENDING
    # The Philosopher's Stone is the Sorcerer's. A series' films differ at the end.
    return (
        len(one) >= _WORDS_FOR_A_CHANGE
        and (one[0], one[-1]) == (other[0], other[-1])
        and Levenshtein.distance(one, other) == 1
    )
