"""One name for a genre or a language, whatever a site calls it."""

from collections.abc import Iterable
from functools import cache, lru_cache

from babel import Locale

from skfilm.table._names import name_key

# IMDb's genres, then their names in Italian, Spanish, French, German and Portuguese.
_GENRES = """\
Action, azione, acción, ação
Adventure, avventura, aventura, aventure, abenteuer
Animation, animazione, animación, animação
Biography, biografico, biografía, biographie, biografie
Comedy, commedia, comedia, comédie, komödie
Crime, poliziesco, crimen, policier, criminalité, krimi, policial
Documentary, documentario, documental, documentaire, dokumentarfilm
Drama, drammatico, drame
Family, per famiglie, familia, familiar, famille, familial, familie
Fantasy, fantastico, fantasía, fantastique
Film-Noir, noir, cine negro, filme noir
History, storico, historia, historique, geschichte
Horror, terror, horreur
Music, musica, musique, musik
Musical, comédie musicale
Mystery, giallo, misterio, mystère
Romance, sentimentale, romantique, romanze, liebesfilm
Sci-Fi, science fiction, fantascienza, ciencia ficción, ficção científica
Short, cortometraggio, corto, court-métrage, kurz, curta
Sport, sportivo, deporte, esporte
Thriller, suspense, suspenso
War, guerra, bélico, guerre, krieg
Western, del oeste, faroeste"""
_ENGLISH = {
    name_key(name): line.split(", ")[0]
    for line in _GENRES.splitlines()
    for name in line.split(", ")
}
# Where TMDB and IMDb depart from the standard codes and names.
_LANGUAGES = {"cn": "Cantonese", "zh": "Mandarin", "bn": "Bengali", "xx": ""}


def respell_genres(
    lists: Iterable[list[str]], vocabulary: Iterable[str] = _ENGLISH.values()
) -> list[list[str]]:
    """Give each genre its name in a vocabulary, by default IMDb's in English."""

    @cache
    def key(genre: str) -> str:
        return name_key(_ENGLISH.get(name_key(genre), genre))

    own = dict.fromkeys(vocabulary)
    names = {key(genre): genre for genre in reversed(own)}
    return [
        list(dict.fromkeys(g if g in own else names.get(key(g), g) for g in genres))
        for genres in lists
    ]


@lru_cache(maxsize=1024)
def language_name(code: str) -> str:
    """Return "French" for "fr". Anything but a code stays as it is."""
    if len(code) != 2 or not code.islower():
        return code
    return _LANGUAGES.get(code, Locale("en").languages.get(code, code))
