"""The sentences that planning says, from one data file for each language."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files
from typing import Any

import yaml


class Wording:
    """A key is a section and an entry, as in "reading.where". What a file lacks is in English."""

    def __init__(self, language: str, sections: Mapping[str, Mapping[str, Any]]) -> None:
        self.language = language
        self._sections = sections

    def __call__(self, key: str, /, **values: object) -> str:
        section, _, entry = key.partition(".")
        return str(self._sections[section][entry]).format(**values)

    def section(self, name: str) -> Mapping[str, Any]:
        return self._sections.get(name, {})

    def listed(self, items: Iterable[str], joint: str = "and") -> str:
        parts = list(items)
        if len(parts) > 2 and joint != "comma":
            parts = [self("joints.comma").join(parts[:-1]), parts[-1]]
        return self(f"joints.{joint}").join(parts)

    def quoted(self, texts: Iterable[str], joint: str = "or") -> str:
        return self.listed((self("joints.quoted", text=text) for text in texts), joint)

    def counted(self, count: int, unit: str) -> str:
        """Such as "3 months". A unit has one form, or those for one, a few and many."""
        forms = self._sections["units"][unit]
        ones, teen = count % 10, 11 <= count % 100 <= 14
        if len(forms) == 3:
            form = forms[2 if teen or not 1 <= ones <= 4 else 0 if ones == 1 else 1]
        else:
            form = forms[0 if count == 1 else -1]
        return self("joints.counted", count=count, unit=form)

    def declined(self, label: str, case: str) -> str | None:
        """By the case's table of endings, if the language has one. None if no ending is known."""
        endings: Mapping[str, str] = self.section("cases").get(case, {})
        if not endings or label in endings:
            return endings.get(label, label)
        if remark := re.fullmatch(r"(\S+)( \(.+\))", label):
            head = self.declined(remark[1], case)
            return head and head + remark[2]
        known = [end for end in endings if label.endswith(end.removeprefix("-")) and end[0] == "-"]
        if " " in label or not known:
            return None
        ending = max(known, key=len)
        return label.removesuffix(ending[1:]) + endings[ending]


@cache
def wording(language: str = "en") -> Wording:
    known = {entry.name: entry for entry in files(__package__).iterdir()}
    sections: dict[str, dict[str, Any]] = {}
    for name in dict.fromkeys(("en.yaml", f"{language}.yaml")):
        if name in known:
            for section, entries in yaml.safe_load(known[name].read_text("utf-8")).items():
                sections[section] = sections.get(section, {}) | entries
    return Wording(language, sections)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def within_a_sentence(label: str) -> str:
    """A label without its capital, unless it starts with an abbreviation."""
    return label if label[1:2].isupper() else label[:1].lower() + label[1:]
