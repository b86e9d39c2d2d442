"""Plans with a language model, which fills a form and gets two chances to mend its mistakes."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from tallytree.errors import InvalidArgument
from tallytree_runtime.model.client import ModelClient
from tallytree_runtime.settings import Settings
from tallytree_sqlgen.planning import outcomes
from tallytree_sqlgen.planning.by_model import form
from tallytree_sqlgen.planning.by_model.lowering import lower
from tallytree_sqlgen.planning.by_model.prompt import write_prompt
from tallytree_sqlgen.planning.by_model.written_sql import present_sql
from tallytree_sqlgen.planning.drafts import Part
from tallytree_sqlgen.planning.localising import local_refusal
from tallytree_sqlgen.planning.presentation import present

_REPAIRS = 2
_REFUSAL_REASONS = {
    "NO_SUCH_DATA": "NO_SUCH_DATA",
    "CANNOT_COMBINE": "CANNOT_COMBINE",
    "DOUBLE_COUNTING": "CANNOT_COMBINE",
}


async def plan_with_model(
    client: ModelClient, request: outcomes.Request, tables: Sequence[str], settings: Settings
) -> outcomes.Outcome:
    """`tables` are those that the request's words linked to, best first.

    The client's errors pass through, so that the caller can plan without the model.
    """
    correction = ""
    # Filter values that the data lacks, each with how many values its page filtered by.
    absent: list[tuple[InvalidArgument, int]] = []
    for _ in range(1 + _REPAIRS):
        prompt = await asyncio.to_thread(write_prompt, request, tables, settings, correction)
        answer = await client.structured(prompt, form.Answer)
        if answer.kind != "page" or answer.missing:
            return _local(_refuse(absent[0][0]) if absent else _without_a_page(answer), request)
        for error, values in absent:
            if _count_filter_values(answer) < values:
                # Dropping the filter would answer another question.
                return _local(_refuse(error), request)
        notes = list(dict.fromkeys(error.facts["absence"] for error, _ in absent))
        try:
            return await asyncio.to_thread(_propose, answer, request, notes)
        except InvalidArgument as error:
            problem = error
        if "absence" in problem.facts:
            absent.append((problem, _count_filter_values(answer)))
        correction = (
            f"YOUR LAST ANSWER\n{answer.model_dump_json(exclude_defaults=True)}\n"
            f"It can't be used. {problem}\n"
            'Give the whole answer again, corrected, or "missing_data" if the data lacks it.'
        )
    return _local(_refuse(problem), request)


def _local(outcome: outcomes.Outcome, request: outcomes.Request) -> outcomes.Outcome:
    return local_refusal(outcome, request) if isinstance(outcome, outcomes.Refusal) else outcome


def _propose(answer: form.Answer, request: outcomes.Request, notes: list[str]) -> outcomes.Proposal:
    if not answer.components:
        raise form.mistake("A page needs a component.")
    components = []
    for component_id, query in zip(_ids(answer, request), answer.components, strict=True):
        component = _component(component_id, query, request)
        components.append(replace(component, reading=" ".join([component.reading, *notes])))
    used = (f.memory_id for n, f in enumerate(request.facts, 1) if n in answer.facts_used)
    return outcomes.Proposal(
        answer.title.strip() or components[0].title,
        tuple(components),
        planner="model",
        language=request.language,
        used_memory_ids=tuple(used),
    )


def _ids(answer: form.Answer, request: outcomes.Request) -> list[str]:
    """A component of the last page keeps its id, and a new one gets none of theirs."""
    known = {component.component_id for component in request.previous}
    asked = [query.id for query in answer.components]
    taken = known if known.intersection(asked) else set()
    fresh = (name for number in count(1) if (name := f"c{number}") not in taken)
    return [
        name if name in known and name not in asked[:index] else next(fresh)
        for index, name in enumerate(asked)
    ]


def _component(
    component_id: str, query: form.Query, request: outcomes.Request
) -> outcomes.Component:
    if query.sql.strip():
        return present_sql(component_id, query, request)
    chart: str | None = None if query.chart == "auto" else query.chart
    kept = next((c for c in request.previous if c.component_id == query.id), None)
    bare = form.Query(id=query.id, title=query.title, chart=query.chart)
    if kept and query == bare:
        title = query.title.strip() or kept.title
        chart = chart or kept.chart
        if isinstance(kept.query, str):
            return replace(kept, component_id=component_id, title=title, chart=chart)
        plan = kept.query
    else:
        plan, title = lower(query, request.catalog), query.title.strip()
    return present(Part(plan, chart, title, component_id), request)


def _count_filter_values(answer: form.Answer) -> int:
    return sum(
        len(wanted.values)
        for query in answer.components
        for wanted in (*query.filters, *(f for measure in query.measures for f in measure.filters))
    )


def _without_a_page(answer: form.Answer) -> outcomes.Outcome:
    if answer.kind == "not_about_data":
        return outcomes.NotAboutData()
    if answer.kind == "changes_data":
        return outcomes.refuse_to_write()
    missing = ", ".join(f'"{name}"' for name in answer.missing) or "that"
    return outcomes.Refusal(
        "NO_SUCH_DATA",
        f"The model found nothing in the data about {missing}. Ask about something that it holds.",
        answer.missing,
    )


def _refuse(problem: InvalidArgument) -> outcomes.Refusal:
    reason = _REFUSAL_REASONS.get(problem.reason, "NOT_UNDERSTOOD")
    if reason == "NO_SUCH_DATA":
        return outcomes.Refusal(reason, problem.message, (problem.facts["word"],))
    return outcomes.Refusal(
        reason,
        "The model could not make a valid query of that. Try other words, or a simpler request. "
        f"Its last try failed this way: {problem}",
    )
