"""Plans with a language model, which fills a form and gets two chances to mend its mistakes."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from tallytree.errors import InvalidArgument
from tallytree_runtime.model.client import ModelClient
from tallytree_sqlgen.planning import outcomes
from tallytree_sqlgen.planning.by_model import form
from tallytree_sqlgen.planning.by_model.lowering import lower
from tallytree_sqlgen.planning.by_model.prompt import write_prompt
from tallytree_sqlgen.planning.by_model.written_sql import present_sql
from tallytree_sqlgen.planning.presentation import present

_REPAIRS = 2
_REFUSAL_REASONS = {
    "NO_SUCH_DATA": "NO_SUCH_DATA",
    "CANNOT_COMBINE": "CANNOT_COMBINE",
    "DOUBLE_COUNTING": "CANNOT_COMBINE",
}


async def plan_with_model(
    client: ModelClient, request: outcomes.Request, tables: Sequence[str], input_tokens: int
) -> outcomes.Outcome:
    """`tables` are those that the request's words linked to, best first.

    The client's errors pass through, so that the caller can plan without the model.
    """
    correction = ""
    # Filter values that the data lacks, each with how many values its page filtered by.
    absent: list[tuple[InvalidArgument, int]] = []
    for _ in range(1 + _REPAIRS):
        prompt = await asyncio.to_thread(write_prompt, request, tables, input_tokens, correction)
        answer = await client.structured(prompt, form.Answer)
        if answer.kind != "page" or answer.missing:
            return _refuse(absent[0][0]) if absent else _without_a_page(answer)
        for error, values in absent:
            if _count_filter_values(answer) < values:
                # Dropping the filter would answer another question.
                return _refuse(error)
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
    return _refuse(problem)


def _propose(answer: form.Answer, request: outcomes.Request, notes: list[str]) -> outcomes.Proposal:
    if not answer.components:
        raise form.mistake("A page needs a component.")
    components = []
    for number, query in enumerate(answer.components, 1):
        component = _component(f"c{number}", query, request)
        components.append(replace(component, reading=" ".join([component.reading, *notes])))
    used = (f.memory_id for n, f in enumerate(request.facts, 1) if n in answer.facts_used)
    return outcomes.Proposal(
        answer.title.strip() or components[0].title,
        tuple(components),
        planner="model",
        language=_language(request.text),
        used_memory_ids=tuple(used),
    )


def _component(
    component_id: str, query: form.Query, request: outcomes.Request
) -> outcomes.Component:
    if query.sql.strip():
        return present_sql(component_id, query, request.catalog, request.now)
    plan = lower(query, request.catalog)
    chart = None if query.chart == "auto" else query.chart
    return present(component_id, plan, request.catalog, request.now, chart, query.title.strip())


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
        return outcomes.Refusal(
            "READ_ONLY",
            "Tallytree only reads your data, and can't change it. Ask to see it instead.",
        )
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


def _language(text: str) -> str:
    if any("一" <= character <= "鿿" for character in text):
        return "zh"
    return "ru" if any("Ѐ" <= character <= "ӿ" for character in text) else "en"
