"""A proposal as the arguments of an approval, and as the user's edit leaves it."""

import json
from collections.abc import Mapping
from typing import Any

import pydantic

from tallytree.sqlgen.v1.sqlgen_pb2 import Component, PlanResponse, PreviewRequest, Proposal
from tallytree_orchestrator.agent.turn import Turn
from tallytree_orchestrator.approvals.decisions import invalid_edit
from tallytree_orchestrator.language.phrasebook import Phrasebook
from tallytree_orchestrator.tools.arguments import first_problem
from tallytree_runtime.peers import Peers


class _Form(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(extra="forbid", strict=True, str_min_length=1)


class _ComponentEdit(_Form):
    id: str
    title: str | None = pydantic.Field(None, max_length=200)
    chart: str | None = None
    plan: dict[str, Any] | None = None
    sql: str | None = None


class _PlanEdit(_Form):
    title: str | None = pydantic.Field(None, max_length=200)
    components: list[_ComponentEdit] | None = pydantic.Field(None, min_length=1)
    # Short for the same change to a page's only component.
    chart: str | None = None
    sql: str | None = None


def plan_arguments(proposal: Proposal) -> dict[str, Any]:
    components = [
        {"id": c.component_id, "title": c.title, "chart": c.chart}
        | ({"plan": json.loads(c.plan_json)} if c.plan_json else {"sql": c.sql})
        for c in proposal.components
    ]
    return {"title": proposal.title, "components": components}


def edit_plan(proposal: Proposal, changes: Mapping[str, Any], phrase: Phrasebook) -> None:
    """Components that an edit lists are kept, in its order, with the fields that it leaves out."""
    try:
        edit = _PlanEdit.model_validate(changes)
    except pydantic.ValidationError as invalid:
        raise invalid_edit(first_problem(invalid)) from None
    before = {
        c.component_id: c for c in Proposal.FromString(proposal.SerializeToString()).components
    }
    entries = edit.components or [_ComponentEdit(id=id_) for id_ in before]
    if edit.chart or edit.sql:
        if len(entries) > 1:
            raise invalid_edit("the page has several components, so name one under components")
        entries = [
            entries[0].model_copy(
                update=edit.model_dump(include={"chart", "sql"}, exclude_none=True)
            )
        ]
    ids = [entry.id for entry in entries]
    if len(set(ids)) < len(ids) or not set(ids) <= set(before):
        raise invalid_edit(f"a component's id is one of {', '.join(before)}, and comes once")

    del proposal.components[:]
    has_new_query = False
    for entry in entries:
        component = before[entry.id]
        has_new_query |= _edit_component(component, entry, phrase)
        proposal.components.append(component)
    if edit.title and edit.title != proposal.title:
        proposal.title = edit.title
    elif has_new_query or len(entries) < len(before):
        proposal.title = _marked(proposal.title, phrase)


def edit_sql(
    proposal: Proposal, shown: Mapping[str, str], changes: Mapping[str, Any], phrase: Phrasebook
) -> set[str]:
    """Returns the names of the statements that changed."""
    components, edited = dict(zip(shown, proposal.components, strict=True)), set()
    for name, sql in changes.items():
        if name not in components or not isinstance(sql, str) or not sql.strip():
            raise invalid_edit(f"give a statement, as text, for {' or '.join(components)}")
        # Unchanged SQL keeps its plan, so that its periods go on rolling forward.
        if sql.strip() != shown[name].strip():
            component = components[name]
            _edit_component(component, _ComponentEdit(id=component.component_id, sql=sql), phrase)
            edited.add(name)
    if edited:
        proposal.title = _marked(proposal.title, phrase)
    return edited


async def checked_sql(planned: PlanResponse, peers: Peers, turn: Turn) -> dict[str, str]:
    """Each component's SQL, through the guard but not run: by its id, or as "sql" if alone."""
    components, statements = planned.proposal.components, {}
    for component in components:
        request = PreviewRequest(
            source=planned.source_id, component=component, clock=turn.clock, validate_only=True
        )
        async for response in peers.sqlgen.Preview(request):
            statements[component.component_id if len(components) > 1 else "sql"] = (
                response.result.sql
            )
    return statements


def _edit_component(component: Component, edit: _ComponentEdit, phrase: Phrasebook) -> bool:
    """True if its query changed. Its old reading, title and chart may then be untrue."""
    new_plan = edit.plan is not None and edit.plan != json.loads(component.plan_json or "null")
    new_sql = edit.sql is not None and edit.sql != component.sql
    title = component.title
    if new_plan and new_sql:
        raise invalid_edit("a component has a plan or sql, not both")
    if new_plan:
        component.plan_json = json.dumps(edit.plan, ensure_ascii=False)
        component.reading = phrase("edited_plan")
    elif new_sql:
        component.sql, component.reading = edit.sql or "", phrase("edited_sql")
    if new_plan or new_sql:
        component.title, component.chart = _marked(title, phrase), "table"
    if edit.title and edit.title != title:
        component.title = edit.title
    component.chart = edit.chart or component.chart
    return new_plan or new_sql


def _marked(title: str, phrase: Phrasebook) -> str:
    is_marked = title.endswith(phrase("edited_title", title=""))
    return title if is_marked else phrase("edited_title", title=title)
