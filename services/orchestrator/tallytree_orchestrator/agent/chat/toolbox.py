"""The tools that the model may call in one run: built-in ones, and those of other packages."""

import asyncio
from collections.abc import Mapping
from typing import Any, Self

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from tallytree.errors import InvalidArgument, NotFound
from tallytree.tools import ToolContext
from tallytree_orchestrator.agent.state import Context, Equipment, TurnState
from tallytree_orchestrator.agent.turn import Turn
from tallytree_orchestrator.approvals.decisions import invalid_edit
from tallytree_orchestrator.memory import lookup
from tallytree_orchestrator.tools import arguments as forms
from tallytree_orchestrator.tools.custom import call_custom_tool
from tallytree_orchestrator.tools.database import DatabaseTools
from tallytree_orchestrator.tools.skills import find_skills
from tallytree_orchestrator.tools.workspace import Workspace
from tallytree_runtime.clock import resolve_clock
from tallytree_runtime.failures import as_tallytree_error
from tallytree_runtime.identity import Principal

_NEED_DATA = ("search_catalog", "query", forms.BUILD_PAGE)
_READ_CHARACTERS = 6000


class Toolbox:
    def __init__(
        self, equipment: Equipment, principal: Principal, turn: Turn, source_id: str
    ) -> None:
        self.custom = equipment.custom_tools
        self.memory_ids: list[str] = []
        self._equipment = equipment
        self._principal = principal
        self._turn = turn
        self._source_id = source_id
        self._database = DatabaseTools(equipment.peers, source_id, turn.clock)
        self._workspace = Workspace(equipment.settings.folder("workspaces"), principal)

    @classmethod
    def of(cls, state: TurnState, context: Context) -> Self:
        principal = context.attempt.run.principal
        return cls(context.equipment, principal, context.turn, state["source_id"])

    def names(self) -> list[str]:
        absent = [] if self._source_id else list(_NEED_DATA)
        absent += ["recall"] if self._turn.skip_memory else []
        return [name for name in (*forms.BUILT_IN, *self.custom) if name not in absent]

    def is_repeatable(self, name: str) -> bool:
        """Whether a second call, after one that was cut off, can do no harm."""
        return self.custom[name].repeatable if name in self.custom else name != "edit_file"

    async def check(self, name: str, given: Mapping[str, Any]) -> dict[str, Any]:
        """The arguments that a call would run with. Raises if it can tell that they would fail."""
        form = self._form(name)
        try:
            arguments = forms.read_arguments(form, given)
        except Exception as failure:
            # Another package's validators may raise anything.
            raise as_tallytree_error(failure) from None
        match arguments:
            case forms.Query(sql=sql):
                await self._database.check(sql)
            case forms.WriteFile(path=path, content=content):
                await asyncio.to_thread(self._workspace.check_write, path, content)
            case forms.EditFile(path=path):
                # Not its text, which an earlier call of the same round may yet write.
                await asyncio.to_thread(self._workspace.locate, path)
        return forms.known_arguments(form, given)

    async def check_edit(
        self, name: str, shown: Mapping[str, Any], changes: Mapping[str, Any]
    ) -> None:
        known = self._form(name).model_json_schema().get("properties", {})
        if not changes.keys() <= known.keys():
            raise invalid_edit(f"the arguments of {name} are: {', '.join(known) or 'none'}")
        await self.check(name, {**shown, **changes})

    async def use(self, name: str, given: Mapping[str, Any], call_id: str) -> object:
        """The result, as JSON can hold it. The graph itself serves build_page."""
        arguments = forms.read_arguments(self._form(name), given)
        now, settings = resolve_clock(self._turn.clock, None), self._equipment.settings
        if tool := self.custom.get(name):
            context = ToolContext(
                tenant=self._principal.tenant,
                user=self._principal.subject,
                now=now,
                source_id=self._source_id,
                call_id=call_id,
            )
            result = await call_custom_tool(tool, arguments, context, settings.call_timeout_seconds)
            return to_jsonable_python(result, inf_nan_mode="null")
        match arguments:
            case forms.Nothing():
                time = now.isoformat(timespec="seconds")
                return {"now": time, "weekday": f"{now:%A}", "time_zone": str(now.tzinfo)}
            case forms.Search(query=query) if name == "recall":
                facts = await lookup.facts_about(query, self._equipment)
                heard = await lookup.heard_about(query, self._equipment)
                self.memory_ids += [*facts, *heard]
                said = {"said_in_meetings": [line for _, line in heard.values()]} if heard else {}
                return {"facts": list(facts.values())} | said
            case forms.Search(query=query):
                return await self._database.search_catalog(query)
            case forms.Query(sql=sql):
                return await self._database.query(sql)
            case forms.RunPython(code=code):
                return vars(await self._equipment.sandbox.run(code))
        return await asyncio.to_thread(self._use_files, arguments)

    def _use_files(self, arguments: BaseModel) -> object:
        match arguments:
            case forms.LoadSkill(name=name, file=file):
                skills = find_skills(self._equipment.settings)
                if name not in skills:
                    raise NotFound("SKILL_NOT_FOUND", f"The skills are: {', '.join(skills)}.")
                return {"skill": skills[name].read(file)}
            case forms.ReadFile(path="" | "." | "./"):
                return {"bytes_by_path": self._workspace.sizes()}
            case forms.ReadFile(path=path, start=start):
                text, end = self._workspace.read(path), start + _READ_CHARACTERS
                more = {"next_start": end} if end < len(text) else {}
                return more | {"content": text[start:end]}
            case forms.WriteFile(path=path, content=content):
                self._workspace.write(path, content)
                return {"written": path}
            case forms.EditFile(path=path, old=old, new=new):
                self._workspace.edit(path, old, new)
                return {"edited": path}
        raise TypeError(f"No tool takes {type(arguments).__name__}.")

    def _form(self, name: str) -> type[BaseModel]:
        if name not in self.names():
            raise InvalidArgument("UNKNOWN_TOOL", f"The tools are: {', '.join(self.names())}.")
        return self.custom[name].arguments if name in self.custom else forms.BUILT_IN[name]
