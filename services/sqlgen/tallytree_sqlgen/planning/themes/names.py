"""Reads what a name is good for, and writes it for people."""

from functools import cache
from importlib.resources import files

import yaml

from tallytree_sqlgen.catalog.model import Table
from tallytree_sqlgen.catalog.naming import Words
from tallytree_sqlgen.planning.builtin.language import english
from tallytree_sqlgen.planning.inflection import as_one, as_rows


@cache
def role_words(role: str) -> list[str]:
    text = (files(__package__) / "roles.yaml").read_text(encoding="utf-8")
    return str(yaml.safe_load(text)[role]).split()


def words_of(name: str) -> Words:
    """With short forms written out. A name in Chinese stays whole."""
    words = english().words_of(name)
    return (name,) if not words or any("一" <= word[0] <= "鿿" for word in words) else words


def column_words(table: Table, column: str) -> Words:
    return words_of(table.bare_name(column))


def one_of(name: str) -> Words:
    return as_one(words_of(name))


def many_of(name: str) -> Words:
    return as_rows(words_of(name))


def rank_in(role: str, words: Words) -> int | None:
    """The place in the role's list of the first word that the name has."""
    known = {*words, *map(english().singular, words)}
    for rank, word in enumerate(role_words(role)):
        if word in known or ("一" <= word[0] <= "鿿" and words[-1].endswith(word)):
            return rank
    return None


def has(role: str, words: Words) -> bool:
    return rank_in(role, words) is not None


def is_averaged(words: Words) -> bool:
    return not english().averaged.isdisjoint(words)


def output(words: Words) -> dict[str, str]:
    return {"name": "_".join(words), "label": " ".join(words).capitalize()}
