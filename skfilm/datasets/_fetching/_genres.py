"""Wikidata's hundreds of genres as the two dozen that people type."""

import re

# IMDb's names, as in the bundled films and in a person's export.
_PATTERNS = {
    "Action": r"action|martial arts|superhero",
    "Adventure": r"adventure|swashbuckler",
    "Animation": r"animat\w+|anime",
    "Biography": r"biograph\w+",
    "Comedy": r"\w*comedy|parody|satir\w+",
    "Crime": r"crime|gangster|heist|noir",
    "Documentary": r"documentary",
    "Drama": r"\w*drama",
    "Family": r"family|children's",
    "Fantasy": r"fantasy",
    "History": r"historical",
    "Horror": r"horror|slasher|zombie",
    "Music": r"music|concert",
    "Musical": r"musical",
    "Mystery": r"mystery|detective",
    "Romance": r"romance|romantic",
    "Sci-Fi": r"science[ -]fiction",
    "Sport": r"sports?",
    "Thriller": r"thriller|suspense|spy",
    "War": r"war",
    "Western": r"western",
}
_GENRES = {
    genre: re.compile(rf"(?<!live-)(?<!live )\b(?:{pattern})\b", re.IGNORECASE)
    for genre, pattern in _PATTERNS.items()
}


def standard_genres(labels: list[str]) -> list[str]:
    """Return the broad genres in labels such as "romantic comedy film".

    Finer tags are left out, as hits collect them after release. A film that has
    nothing else keeps them.
    """
    text = "|".join(labels)
    broad = [genre for genre, pattern in _GENRES.items() if pattern.search(text)]
    return broad or [label.removesuffix(" film").capitalize() for label in labels]
