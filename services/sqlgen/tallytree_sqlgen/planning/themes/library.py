"""Theme templates: Tallytree's own and the operator's. docs/themes.md has the format."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Literal, Self

import pydantic
import yaml

from tallytree_sqlgen.planning.outcomes import CHARTS

Role = Literal["place", "category", "entity", "any"]
_Text = Annotated[
    str, pydantic.StringConstraints(strip_whitespace=True, min_length=1, max_length=200)
]
# One text for every language, or one for each.
Title = _Text | Annotated[dict[str, _Text], pydantic.Field(min_length=1)]

_MAX_BYTES = 100_000


class _Entry(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(frozen=True, extra="forbid")


class Slot(_Entry):
    """A place on the page. It stays empty where the data has nothing in its role."""

    measure: Literal["main", "second", "average", "key"] = "main"
    by: Role | Literal["time", "weekday"] | None = None
    split: Role | None = None
    ask: _Text | None = None
    top: int | None = pydantic.Field(None, ge=1, le=1000)
    compare: bool = False
    chart: str | None = None
    title: Title | None = None
    repeat: int = pydantic.Field(1, ge=1, le=12)
    required: bool = False

    @pydantic.model_validator(mode="after")
    def _check(self) -> Self:
        if self.chart not in (None, *CHARTS):
            raise ValueError(f"chart is one of {', '.join(CHARTS)}")
        if self.ask and self.model_fields_set & {"measure", "by", "split", "top", "repeat"}:
            raise ValueError("ask goes without measure, by, split, top and repeat")
        if (self.split or self.top) and not self.by:
            raise ValueError("split and top need by")
        return self


class Theme(_Entry):
    version: Literal[1] = 1
    words: tuple[_Text, ...] = pydantic.Field(min_length=1)
    title: Title
    period: Literal["recent", "all"] = "all"
    components: tuple[Slot, ...] = pydantic.Field(min_length=1, max_length=24)
    most_breakdowns: int = pydantic.Field(24, ge=1)


@dataclass(frozen=True)
class Library:
    themes: dict[str, Theme]
    # What is wrong with each file that was skipped.
    broken: dict[str, str]


def load_library(folder: Path | None = None) -> Library:
    """Read on each use, so that an edit needs no restart. A file replaces a theme of its name."""
    own, broken = {}, {}
    for path in _files_in(folder):
        try:
            if path.stat().st_size > _MAX_BYTES:
                raise ValueError(f"it is over {_MAX_BYTES // 1000} kB")
            own[path.stem] = _parse(path.read_text(encoding="utf-8-sig"))
        except (OSError, ValueError, RecursionError, yaml.YAMLError) as failure:
            broken[path.name] = _problem(failure)
    return Library(own | {n: theme for n, theme in _shipped().items() if n not in own}, broken)


def in_language(title: Title, language: str) -> str:
    if isinstance(title, str):
        return title
    return title.get(language) or title.get("en") or next(iter(title.values()))


def _files_in(folder: Path | None) -> Iterable[Path]:
    found = [*folder.glob("*.yaml"), *folder.glob("*.yml")] if folder else []
    return sorted(path for path in found if not path.name.startswith("."))


@cache
def _shipped() -> dict[str, Theme]:
    entries = sorted((files(__package__) / "templates").iterdir(), key=lambda entry: entry.name)
    return {e.name.removesuffix(".yaml"): _parse(e.read_text(encoding="utf-8")) for e in entries}


@lru_cache(maxsize=256)
def _parse(text: str) -> Theme:
    return Theme.model_validate(yaml.safe_load(text))


def _problem(failure: Exception) -> str:
    match failure:
        case pydantic.ValidationError():
            mistake = failure.errors(include_url=False)[0]
            steps = (str(s + 1) if isinstance(s, int) else s for s in mistake["loc"])
            place = ".".join(step for step in steps if step.isidentifier() or step.isdigit())
            return f"{place or 'the file'}: {mistake['msg'].removeprefix('Value error, ')}."
        case yaml.MarkedYAMLError(problem_mark=mark) if mark:
            return f"line {mark.line + 1} is not valid YAML."
        case OSError():
            return f"{failure.strerror}."
        case UnicodeDecodeError():
            return "it is not UTF-8."
        case ValueError():
            return f"{failure}."
    return "it is not valid YAML."
