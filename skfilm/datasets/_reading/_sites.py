"""Headers that have their own meaning on one site, known by the headers beside them."""

from collections.abc import Iterable

from skfilm.datasets._reading._headers import Meaning
from skfilm.table._names import name_key

_STARS = Meaning("user_rating", 1, "/5")
_OUT_OF_TEN = Meaning("user_rating", 0, "/10")
_DATE_ENTERED = Meaning("rated_on", 99)
_OWNERS_NOTE = Meaning("note", 0)
_SITES: dict[str, dict[str, Meaning | None]] = {
    # Letterboxd's export, and the layout that it imports.
    "letterboxduri": {
        "date": _DATE_ENTERED,
        "rating": _STARS,
        "description": _OWNERS_NOTE,
    },
    "rating10": {"rating10": _OUT_OF_TEN},
    # IMDb, until 2017 and since.
    "const yourated": {"created": _DATE_ENTERED, "yourated": _OUT_OF_TEN},
    "const": {"yourrating": _OUT_OF_TEN, "description": _OWNERS_NOTE},
    # TMDB.
    "tmdbid yourrating": {"yourrating": _OUT_OF_TEN},
    # MovieLens, to one of its members.
    "movieid tmdbid rating averagerating": {
        "rating": _STARS,
        "averagerating": Meaning("rating", 0, "/5"),
    },
    # Trakt: as it is given ratings, as it gives them, and as a table.
    "ratedat idsimdb": {"rating": _OUT_OF_TEN},
    "ratedat movieidsimdb": {"rating": _OUT_OF_TEN},
    "ratedat traktid": {"rating": _OUT_OF_TEN},
    # OMDb, whose box office is the US gross alone.
    "imdbID BoxOffice": {"boxoffice": None},
    "imdbid imdbrating imdbvotes": {"boxoffice": None},
}


def site_meanings(headers: Iterable[str]) -> dict[str, Meaning | None]:
    """Return, by their keys, the headers that the table's site reads in its own way."""
    present = {spelling for h in headers for spelling in (h, name_key(h))}
    return {
        key: meaning
        for signature, meanings in _SITES.items()
        if present.issuperset(signature.split())
        for key, meaning in meanings.items()
    }
