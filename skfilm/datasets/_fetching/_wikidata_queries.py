"""What is asked of Wikidata.

It is plain SPARQL 1.1, with every prefix declared and no label service, so that it runs
on any engine that holds Wikibase's RDF.
"""

from collections.abc import Iterable, Sequence

ENTITY = "http://www.wikidata.org/entity/"
ANIMATED_FILMS = ("Q202866", "Q29168811", "Q20650540")  # Any, feature and anime.
DOCUMENTARY = "Q93204"
# Film, feature, 3D, silent and announced. Their subclasses would bring in shorts too.
_FILMS = ("Q11424", "Q24869", "Q229390", "Q226730", "Q18011172")
_PROPERTIES = (
    ("kind", "P31"),
    ("imdb_id", "P345"),
    ("original_title", "P1476"),
    ("genres", "P136"),
    ("writers", "P58"),
    ("studios", "P272"),
    ("series", "P179"),
    ("countries", "P495"),
    ("languages", "P364"),
    ("directors", "P57"),
    ("cast", "P161"),
    ("cast", "P725"),  # Voices.
    ("certificate", "P1657"),
)
_QUANTITIES = (("budget", "P2130"), ("revenue", "P2142"), ("runtime", "P2047"))
_PREFIXES = f"""
PREFIX wd: <{ENTITY}>
PREFIX wdt: <http://www.wikidata.org/prop/direct/>
PREFIX p: <http://www.wikidata.org/prop/>
PREFIX psv: <http://www.wikidata.org/prop/statement/value/>
PREFIX pq: <http://www.wikidata.org/prop/qualifier/>
PREFIX wikibase: <http://wikiba.se/ontology#>
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>
"""
_LABELS = """
    OPTIONAL { ?value rdfs:label ?en FILTER(LANG(?en) = "en") }
    OPTIONAL { ?value rdfs:label ?mul FILTER(LANG(?mul) = "mul") }
"""


def films_query(months: Sequence[int], year: int, min_sitelinks: int) -> str:
    """Ask which films have any release date in a run of months, counted from 0."""
    start, end = (
        f'"{year + month // 12}-{month % 12 + 1:02}-01T00:00:00Z"^^xsd:dateTime'
        for month in (months[0], months[-1] + 1)
    )
    return f"""{_PREFIXES}
    SELECT DISTINCT ?film WHERE {{
        {_values("kind", (*_FILMS, *ANIMATED_FILMS, DOCUMENTARY))}
        ?film wdt:P31 ?kind ; wdt:P577 ?date .
        FILTER(?date >= {start} && ?date < {end})
        OPTIONAL {{ ?film wikibase:sitelinks ?sitelinks }}
        OPTIONAL {{ ?film wdt:P2130 ?budget }}
        OPTIONAL {{ ?film wdt:P2142 ?gross }}
        FILTER(
            BOUND(?budget) || BOUND(?gross)
            || !BOUND(?sitelinks) || ?sitelinks >= {min_sitelinks:d}
        )
    }}"""


def names_query(films: Sequence[str]) -> str:
    """Ask for titles, credits and the like. ``wdt:`` gives only the best rank."""
    patterns = [(column, f"?film wdt:{id_} ?value") for column, id_ in _PROPERTIES]
    return f"""{_PREFIXES}
    SELECT ?film ?column ?value ?en ?mul WHERE {{
        {_union(films, [("title", "BIND(?film AS ?value)"), *patterns])}
        {_LABELS}
    }}"""


def amounts_query(films: Sequence[str]) -> str:
    """Ask for whole statements, as ``wdt:`` drops an amount's unit and place."""
    patterns = [
        (column, f"?film p:{id_} ?statement . ?statement psv:{id_} ?quantity")
        for column, id_ in _QUANTITIES
    ]
    return f"""{_PREFIXES}
    SELECT ?film ?column ?value ?unit ?rank ?place WHERE {{
        {_union(films, patterns)}
        ?statement wikibase:rank ?rank .
        ?quantity wikibase:quantityAmount ?value ; wikibase:quantityUnit ?unit .
        OPTIONAL {{ ?statement pq:P3005 ?place }}
    }}"""


def dates_query(films: Sequence[str]) -> str:
    """Ask for each release, with its precision and the kind of its place."""
    return f"""{_PREFIXES}
    SELECT ?film ("dates" AS ?column) ?value ?precision ?rank ?kind WHERE {{
        {_values("film", films)}
        ?film p:P577 ?statement .
        ?statement psv:P577 ?time ; wikibase:rank ?rank .
        ?time wikibase:timeValue ?value ; wikibase:timePrecision ?precision .
        OPTIONAL {{ ?statement pq:P291 ?place . ?place wdt:P31 ?kind }}
    }}"""


def series_query(series: Sequence[str]) -> str:
    """Ask what kind of thing each series is, how long it is, and when it began."""
    return f"""{_PREFIXES}
    SELECT ?series ?kind ?parent_kind ?size ?start WHERE {{
        {{
            SELECT ?series (COUNT(DISTINCT ?part) AS ?size) (MIN(?date) AS ?start)
            WHERE {{
                {_values("series", series)}
                ?part wdt:P179 ?series ; wdt:P577 ?date .
                FILTER(isLiteral(?date))
            }}
            GROUP BY ?series
        }}
        OPTIONAL {{ ?series wdt:P31 ?kind OPTIONAL {{ ?kind wdt:P279 ?parent_kind }} }}
    }}"""


def _values(variable: str, items: Iterable[str]) -> str:
    return f"VALUES ?{variable} {{ {' '.join(f'wd:{item}' for item in items)} }}"


def _union(films: Sequence[str], patterns: Iterable[tuple[str, str]]) -> str:
    # Each branch lists the films, so that no planner starts from all of a property.
    return "\n        UNION ".join(
        f'{{ {_values("film", films)} {pattern} BIND("{column}" AS ?column) }}'
        for column, pattern in patterns
    )
