"""Names of months, weekdays, countries, languages, currencies and cities, from CLDR."""

from collections.abc import Iterator, Mapping
from typing import Any

from babel import Locale
from babel.core import get_global

_ENGLISH = Locale("en")


def months(language: str) -> Iterator[tuple[str, str]]:
    """Only months that have names of their own: Chinese numbers them."""
    for context in ("stand-alone", "format"):
        for number, name in Locale(language).months[context]["wide"].items():
            if not name.endswith("月"):
                yield name, _ENGLISH.months["format"]["wide"][number]


def month_name(number: int) -> str:
    return str(_ENGLISH.months["format"]["wide"][number])


def proper_names(language: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each name, with the ways in which English data may hold it."""
    locale = Locale(language)
    spoken = _main_countries()
    for code, name in locale.territories.items():
        if code in _ENGLISH.territories and code not in ("001", "ZZ"):
            english = _ENGLISH.territories[code]
            # The name of a country's language mostly names its people too.
            people = (_ENGLISH.languages[tongue] for tongue, at in spoken.items() if at == code)
            yield name, (english, english.replace("&", "and"), *list(people)[:1], f"={code}")
    for code, name in locale.languages.items():
        if code in spoken or code == "en":
            # A Russian adjective stands for the country as well.
            country = _ENGLISH.territories.get(spoken.get(code)) if language == "ru" else None
            yield name, (_ENGLISH.languages[code], *filter(None, [country]), f"={code}")
    for width in ("wide", "abbreviated"):
        for number, name in locale.days["format"][width].items():
            day = _ENGLISH.days["format"]["wide"][number]
            yield name, (day, f"={day[:3]}")
    for code in {
        history[-1][0] for history in get_global("territory_currencies").values() if history
    }:
        if code in locale.currencies:
            yield locale.currencies[code], (_ENGLISH.currencies.get(code, code), f"={code}")
    zones: Mapping[str, Any] = locale.time_zones
    for zone, names in zones.items():
        if "city" in names and not zone.startswith("Etc"):
            plain = zone.rpartition("/")[2].replace("_", " ")
            yield names["city"], (_ENGLISH.time_zones.get(zone, {}).get("city", plain), plain)


def _main_countries() -> dict[str, str]:
    """For each language that is official somewhere, the country that it is most used in."""
    official = get_global("territory_languages")
    countries = {}
    for code, likely in get_global("likely_subtags").items():
        country = likely.rpartition("_")[2]
        status = official.get(country, {}).get(code, {}).get("official_status")
        if len(code) == 2 and code != "en" and status in ("official", "de_facto_official"):
            countries[code] = country
    return {code: country for code, country in countries.items() if code in _ENGLISH.languages}
