"""Invented films in Wikibase's RDF model.

See https://www.mediawiki.org/wiki/Wikibase/Indexing/RDF_Dump_Format. The properties,
classes, units and places have Wikidata's ids; films, people and studios are made up.
"""

import itertools
import json
from typing import NamedTuple

from skfilm.datasets import make_films

PREFIXES = """
@prefix wd: <http://www.wikidata.org/entity/> .
@prefix wdt: <http://www.wikidata.org/prop/direct/> .
@prefix p: <http://www.wikidata.org/prop/> .
@prefix ps: <http://www.wikidata.org/prop/statement/> .
@prefix psv: <http://www.wikidata.org/prop/statement/value/> .
@prefix pq: <http://www.wikidata.org/prop/qualifier/> .
@prefix wikibase: <http://wikiba.se/ontology#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""
FILM, SHORT, ANIME, FILM_SERIES = "wd:Q11424", "wd:Q24862", "wd:Q20650540", "wd:Q24856"
DOLLAR, EURO, MINUTE, HOUR = "wd:Q4917", "wd:Q4916", "wd:Q7727", "wd:Q25235"
WORLD, US, FRANCE = "wd:Q13780930", "wd:Q30", "wd:Q142"
UNKNOWN = "<http://www.wikidata.org/.well-known/genid/5f0c>"
N_GENERATED = 170  # More than one batch, all of 2010.


class Statement(NamedTuple):
    value: str
    rank: str = "Normal"
    details: str = ""


def amount(number, place=None, rank="Normal", unit=DOLLAR):
    value = f'"{number:+f}"^^xsd:decimal'
    node = f"[ wikibase:quantityAmount {value} ; wikibase:quantityUnit {unit} ]"
    return Statement(value, rank, f"; psv:ID {node}" + qualifier("P3005", place))


def date(day, precision=11, place=None, rank="Normal"):
    value = f'"{day}T00:00:00Z"^^xsd:dateTime'
    node = f"[ wikibase:timeValue {value} ; wikibase:timePrecision {precision} ]"
    return Statement(value, rank, f"; psv:ID {node}" + qualifier("P291", place))


def qualifier(id_, value):
    return f" ; pq:{id_} {value}" if value else ""


class Wikibase:
    def __init__(self):
        self.lines, self.numbers, self.named = (
            [PREFIXES],
            itertools.count(9 * 10**9),
            {},
        )

    def item(self, label, sitelinks=20, **claims):
        item = f"wd:Q{next(self.numbers)}"
        labels = label if isinstance(label, dict) else {"en": label, "fr": "Autre nom"}
        for language, text in labels.items():
            self.lines.append(f"{item} rdfs:label {json.dumps(text)}@{language} .")
        self.lines.append(f"{item} wikibase:sitelinks {sitelinks} .")
        for id_, values in claims.items():
            listed = values if isinstance(values, list) else [values]
            self.claim(
                item, id_, [Statement(v) if type(v) is str else v for v in listed]
            )
        return item

    def claim(self, item, id_, statements):
        best = (
            "Preferred" if any(s.rank == "Preferred" for s in statements) else "Normal"
        )
        for value, rank, details in statements:
            self.lines.append(
                f"{item} p:{id_} [ ps:{id_} {value} ; wikibase:rank "
                f"wikibase:{rank}Rank {details.replace('ID', id_)} ] ."
            )
            if rank == best:
                self.lines.append(f"{item} wdt:{id_} {value} .")

    def names(self, *names):
        for name in names:
            self.named[name] = self.named.get(name) or self.item(name)
        return [self.named[name] for name in names]

    def film(self, label, **claims):
        return self.item(label, **{"P31": FILM, "P577": date("2020-06-05"), **claims})


def invented_wikidata():
    wiki = Wikibase()
    add_credits(wiki)
    add_amounts(wiki)
    add_dates(wiki)
    add_series(wiki)
    for film in make_films(N_GENERATED, random_state=0).itertuples():
        wiki.film(
            film.title,
            P345=json.dumps(film.imdb_id),
            P577=date(f"2010-{film.release_date.month:02}-15"),
            P2142=amount(film.revenue, WORLD),
            P2130=[amount(film.budget)] * (film.budget > 0),
            P57=wiki.names(*film.directors),
            P161=wiki.names(*film.cast[:3]),
            P136=wiki.names(*film.genres),
        )
    return "\n".join(wiki.lines)


def add_credits(wiki):
    star, newcomer = wiki.names("Zoë Vale", "Ann Roth, Jr.")
    wiki.film(
        'Night "Ferry"',
        P31=[FILM, "wd:Q229390"],
        P345='"tt0000123"',
        P57=[Statement(star, "Deprecated"), wiki.item({"mul": "Bo Lund"})],
        P58=wiki.item({"mul": "王明", "en": "Wang Ming"}),
        P161=[newcomer, star, UNKNOWN, wiki.item({"ko": "김하나"})],
        P272=wiki.names("Lantern Studios"),
        P136=wiki.names("romantic comedy", "science fiction film", "cult film"),
        P495=wiki.names("France"),
        P364=wiki.names("French"),
        P1657=wiki.names("PG-13"),
        P2047=[amount(2, unit=HOUR), amount(151, unit=MINUTE)],
    )
    wiki.film({"ja": "紙の月"}, P31=ANIME, P1476='"紙の月"@ja', P725=star, P345=UNKNOWN)
    wiki.film("A short", P31=SHORT)
    wiki.film("Obscure", sitelinks=1)
    wiki.film("Obscure, with a gross", sitelinks=1, P2142=amount(4e4))
    wiki.film("Entered twice", P345='"tt0000777"')
    wiki.film("Entered twice", P345='"tt0000777"', P2142=amount(7e6))


def add_amounts(wiki):
    grosses = {
        "World and US": [amount(40e6, US), amount(90e6, WORLD)],
        "US preferred": [amount(40e6, US, "Preferred"), amount(90e6, WORLD)],
        "World corrected": [amount(99e6, WORLD), amount(90e6, WORLD, "Preferred")],
        "World deprecated": [amount(900e6, WORLD, "Deprecated"), amount(90e6)],
        "World over time": [amount(30e6, WORLD), amount(90e6, WORLD)],
        "No place": [amount(90e6), amount(40e6, US)],
        "US only": [amount(40e6, US)],
        "US twice": [amount(40e6), amount(40e6, US)],
        "World opening only": [amount(9e6, WORLD), amount(40e6, US)],
        "France only": [amount(5e6, FRANCE)],
        "In euros": [amount(90e6, WORLD, unit=EURO)],
        "In millions": [amount(7.386)],
        "Unknown gross": [UNKNOWN],
    }
    for title, statements in grosses.items():
        wiki.film(title, P2142=statements)
    wiki.film("Budget range", P2130=[amount(150e6), amount(200e6)])
    wiki.film("Budget in euros", P2130=amount(8e6, unit=EURO))
    wiki.film(
        "Budget in both", P2130=[amount(8e6, None, "Preferred", EURO), amount(9e6)]
    )


def add_dates(wiki):
    festival = wiki.item("12th Harbour Film Festival", P31="wd:Q27787439")
    dates = {
        "Year only": [date("2020-01-01", 9)],
        "Month only": [date("2020-03-01", 10)],
        "New Year's Day": [date("2020-01-01")],
        "Year and day": [date("2020-01-01", 9), date("2020-12-31")],
        "Decade only": [date("2020-01-01", 8)],
        "Two countries": [date("2021-02-03", place=US), date("2020-11-04", 11, FRANCE)],
        "Festival first": [date("2020-09-10", place=festival), date("2021-03-05")],
        "Festival only": [date("2020-09-10", place=festival)],
        "Postponed": [date("2019-04-02", rank="Deprecated"), date("2020-09-30")],
        "Restored": [date("1999-01-01", 9), date("2020-07-01")],
        "Undated": [UNKNOWN],
    }
    for title, statements in dates.items():
        wiki.film(title, P577=statements)


def add_series(wiki):
    studio = wiki.names("Lantern Studios")
    trilogy = wiki.item("Storm", P31=wiki.item("heist series", P279=FILM_SERIES))
    universe = wiki.item("Weather Universe", P31=FILM_SERIES)
    output = wiki.item("Lantern Studios feature films", P31=FILM_SERIES)
    critics = wiki.item("100 Greatest Films", P31="wd:Q13406463")
    wiki.film("Storm", P577=date("1999-05-01"), P179=[trilogy, universe])
    wiki.film("Storm II", P179=[universe, trilogy, critics])
    wiki.film("Drizzle", P179=universe)
    wiki.film("Acclaimed", P179=critics)
    wiki.film("House style", P179=output, P272=studio)
