"""Skills: folders with a SKILL.md. These functions block, so call them in a thread."""

import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import structlog
import yaml

from tallytree.errors import NotFound
from tallytree_runtime.settings import Settings

_BUILT_IN = Path(__file__).parents[1] / "skills"
_MAIN_FILE = "SKILL.md"
_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?)\n---[ \t]*(?:\n|\Z)(.*)", re.DOTALL)
_NAME = re.compile(r"[\w-]{1,64}")
_DESCRIPTION_CHARACTERS = 200
_FILE_CHARACTERS = 100_000

log = structlog.get_logger()


@dataclass(frozen=True)
class Skill:
    name: str
    description: str
    folder: Path

    def read(self, file: str = "") -> str:
        """The instructions, or another file of the folder that they refer to."""
        try:
            if not file:
                return _split(self.folder / _MAIN_FILE)[1].strip()
            path = (self.folder / file).resolve()
            if path.is_relative_to(self.folder.resolve()) and path.is_file():
                return _read(path)
        except (OSError, ValueError, RuntimeError):
            pass
        raise NotFound(
            "FILE_NOT_FOUND", f"The skill {self.name} has no text file {file[:80] or _MAIN_FILE!r}."
        )


def find_skills(settings: Settings) -> dict[str, Skill]:
    """By name. The operator's replace built-in ones, and a broken one is logged and skipped."""
    skills = {}
    for folder in (_BUILT_IN, settings.folder("skills")):
        for path in sorted(folder.glob(f"*/{_MAIN_FILE}")):
            try:
                skill = _describe(path)
                skills[skill.name] = skill
            except (OSError, ValueError, yaml.YAMLError) as failure:
                log.warning("skill skipped", path=str(path), why=str(failure))
    return skills


def _describe(path: Path) -> Skill:
    match _fields(_split(path)[0]):
        case {"name": str(name), "description": str(text)} if _NAME.fullmatch(name) and text:
            return Skill(name, " ".join(text.split())[:_DESCRIPTION_CHARACTERS], path.parent)
    raise ValueError("its front matter needs a name (letters, digits, - and _) and a description")


@lru_cache(maxsize=256)
def _fields(front_matter: str) -> object:
    return yaml.load(front_matter, yaml.BaseLoader)


def _split(path: Path) -> tuple[str, str]:
    if parts := _FRONT_MATTER.match(_read(path)):
        return parts[1], parts[2]
    raise ValueError("it does not begin with front matter between lines of ---")


def _read(path: Path) -> str:
    with path.open(encoding="utf-8-sig") as file:
        return file.read(_FILE_CHARACTERS)
