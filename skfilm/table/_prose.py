"""Names joined as in a sentence, by marks that a name may hold too."""

import re

from skfilm.table._cells import parse_list

# What follows a comma inside one name: "Downey, Jr.", "Lucasfilm, Ltd", "Korea, South".
_NAME_TAIL = re.compile(
    r"([js]r|ii|iii|iv|ph\.?d|m\.d|inc|incorporated|ltda?|limited|l\.?l\.?[cp]|l\.?p|co|"
    r"corp|plc|gmbh|s\.?[al]|a\.?i\.?e|s\.?r\.?l|s\.?p\.?a|the|l[ae]|l[aeo]s|el|"
    r"south|north|.*republic of( the)?)\.?( ?\(.*\))?",
    re.IGNORECASE,
)
_CHINESE = re.compile("[\u4e00-\u9fff]")
_BETWEEN_PEOPLE = re.compile(r"[;；、，\n]| / ")
# Douban joins names with slashes, or with two spaces once a scraper has removed them.
_BETWEEN_CHINESE = re.compile(r"[;；、，\n/]|  ")
_BETWEEN = {
    "studios": re.compile(r"[;；、，\n]"),  # "Cruise / Wagner Productions" is one.
    **dict.fromkeys(["genres", "countries", "languages"], re.compile(r"[;；、，\n/]")),
}
_AND = re.compile(" and | & ")
# A cell with none of these is one name.
MAY_BE_PROSE = "[,;；、，\n/&]|  | and "


def split_prose(text: str, column: str) -> list[str]:
    """Return the names in a cell of this film column."""
    between = _BETWEEN.get(column, _BETWEEN_PEOPLE)
    parts = (_BETWEEN_CHINESE if _CHINESE.search(text) else between).split(text)
    if "," in text:
        # Company names hold bare commas: "Jackson/McHenry Company,The".
        comma = ", " if column == "studios" else ","
        parts = [name for part in parts for name in _split_at_commas(part, comma)]
    if column not in _BETWEEN:
        parts = [name for part in parts for name in _split_at_and(part)]
    return parse_list(parts)


def _split_at_and(text: str) -> list[str]:
    """Split "Ann Lee and Bo Chen", but not "Ann and Bo Lee"."""
    names = _AND.split(text.strip().removeprefix("and "))
    is_split = all(" " in name for name in names) and "(" not in text
    return names if is_split or len(names) == 1 else [text]


def _split_at_commas(text: str, comma: str) -> list[str]:
    names: list[list[str]] = []
    open_brackets = 0
    for piece in text.split(comma):
        if names and (open_brackets > 0 or _NAME_TAIL.fullmatch(piece.strip())):
            names[-1].append(piece)
        else:
            names.append([piece])
        open_brackets += piece.count("(") - piece.count(")")
    return [comma.join(pieces) for pieces in names]
