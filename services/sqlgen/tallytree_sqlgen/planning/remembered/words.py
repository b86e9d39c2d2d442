"""Reads words.yaml."""

from functools import cache
from importlib.resources import files

import yaml
from pydantic import BaseModel


class Words(BaseModel):
    definitions: list[str]
    conditioned: list[str]
    valued: list[str]
    fiscal_year: str
    relative_year: str
    # What to put in place of each fiscal word, to leave an ordinary request.
    fiscal: list[tuple[str, str]]
    months: list[str]
    marked: str
    no_fiscal_year: str
    no_fiscal_use: str
    unusable: str
    confirmed: str


@cache
def languages() -> dict[str, Words]:
    text = (files(__package__) / "words.yaml").read_text(encoding="utf-8")
    return {name: Words(**words) for name, words in yaml.safe_load(text).items()}


def plain(text: str) -> str:
    return " ".join(text.replace("ё", "е").split()).rstrip(" .!。！")
