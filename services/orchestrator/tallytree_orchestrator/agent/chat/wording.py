"""The prompt files, as the operator may have replaced them."""

import json
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from importlib import resources
from string import Template
from typing import Any

import yaml
from pydantic import BaseModel

from tallytree import tools as public
from tallytree.errors import FailedPrecondition
from tallytree_orchestrator.tools.arguments import BUILT_IN
from tallytree_runtime.model.messages import Tool
from tallytree_runtime.prompts import load_prompt
from tallytree_runtime.settings import Settings

_FOLDER = resources.files("tallytree_orchestrator") / "prompts"
_TOOLS = _FOLDER / "chat_tools.yaml"


def template(settings: Settings, name: str) -> Template:
    return Template(load_prompt(settings, _FOLDER / f"{name}.txt").strip())


def describe_tools(
    settings: Settings, names: Sequence[str], custom: Mapping[str, public.Tool[Any]]
) -> list[Tool]:
    """The operator's file need hold only the tools that it describes differently."""
    texts = dict(_read(_TOOLS.read_text(encoding="utf-8")))
    for name, own in _read(load_prompt(settings, _TOOLS)).items():
        texts[name] = texts.get(name, {}) | own
    described = []
    for name in names:
        tool, text = custom.get(name), texts.get(name, {})
        arguments: type = tool.arguments if tool else BUILT_IN[name]
        schema = json.loads(_schema_of(arguments))
        schema.pop("title", None)
        for argument, field in schema.setdefault("properties", {}).items():
            field.pop("title", None)
            if not tool:
                field.pop("default", None)
            if argument in text and argument != "description":
                field["description"] = text[argument]
        description = text.get("description", tool.description if tool else "")
        described.append(Tool(name, description, schema))
    return described


@cache
def _schema_of(arguments: type[BaseModel]) -> str:
    return json.dumps(arguments.model_json_schema())


@lru_cache(maxsize=4)
def _read(source: str) -> Mapping[str, dict[str, str]]:
    try:
        entries = yaml.load(source, yaml.BaseLoader) or {}
        return {name: {k: v.strip() for k, v in text.items()} for name, text in entries.items()}
    except (yaml.YAMLError, AttributeError):
        raise FailedPrecondition(
            "PROMPT_UNREADABLE",
            f"Can't read the prompt {_TOOLS.name}: under each tool's name, it must map "
            "`description` and the tool's arguments to text. Mend or remove it.",
        ) from None
