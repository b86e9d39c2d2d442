"""Works out who is counted by 人数, "the number of people"."""

import re

from tallytree_sqlgen.planning.translation.catalog_names import CatalogNames, Name
from tallytree_sqlgen.planning.translation.words import Word, Words, has

_PERSON = re.compile("[员生师者人手家客户士工民长理官友]$")
# Those who are served come before those who serve.
_PEOPLE = (
    *("customer", "client", "user", "member", "subscriber", "visitor", "guest", "passenger"),
    *("student", "patient", "player", "person", "employee", "staff", "teacher", "doctor"),
)


def count_people(words: Words, names: CatalogNames) -> Words:
    """员工人数 counts employees, 部门人数 their staff, 下单人数 customers, and 入境人数 rows."""
    result: Words = []
    for word in words:
        if word.kind == "count" and "people" in word.options:
            owned = result[-1:] if has(result[-1:], "of") else []
            *earlier, last = result[: len(result) - len(owned)] or [Word("filler")]
            if not (last.kind in ("table", "term") and _PERSON.search(last.said)):
                result = [w for w in earlier + _counted(last, word, names) if w.kind != "filler"]
                if has(result[-1:], "amount"):
                    continue
        result.append(word)
    return result


def _counted(last: Word, count: Word, names: CatalogNames) -> Words:
    """What stands for the word before 人数, followed by who or what is counted."""
    columns = (name for option in count.options for name in names.find(option))
    if column := next((n for n in columns if n.kind == "amount" and n.cost < 0.5), None):
        return [last, Word("of"), Word("amount", column.text, count.said)]
    people = [name for person in _PEOPLE for name in _tables(names, person) if not name.cost]
    tables = (name for option in (last.english, *last.options) for name in _tables(names, option))
    table = min(tables, key=lambda name: name.cost, default=None)
    if table and has([last], "table", "verb"):
        things = Word("table", table.text, last.said)
        if owners := [p for p in people if names.is_linked(table.table, p.table)]:
            return [Word("has", "with"), things, Word("of"), Word("table", owners[0].text)]
        people = [p for p in people if names.is_linked(p.table, table.table)]
        if not people:
            return [things]
    is_clear = len({name.table for name in people}) == 1
    who = Word("table", people[0].text) if is_clear else Word("term", "people", count.said)
    return [last, *[Word("of")] * has([last], "table", "attribute"), who]


def _tables(names: CatalogNames, phrase: str) -> list[Name]:
    return [name for name in names.find(phrase) if name.kind == "table"]
