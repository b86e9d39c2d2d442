"""Has the model write a SQL component again, under a page's filter values."""

import asyncio
from collections.abc import Sequence
from datetime import datetime
from importlib.resources import files

import pydantic
from sqlglot import exp

from tallytree.errors import FailedPrecondition, InvalidArgument
from tallytree_runtime.model.client import ModelClient
from tallytree_runtime.model.messages import Message
from tallytree_runtime.settings import Settings
from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.guard.reading import parse_select
from tallytree_sqlgen.planning.by_model import form
from tallytree_sqlgen.planning.by_model.prompt import read_instructions, with_data
from tallytree_sqlgen.queries import prepare

_REPAIRS = 2


class Rewritten(form.Part):
    # No bound on its length: the SQL that it replaces has none.
    sql: str = pydantic.Field(min_length=1)


async def rewrite_sql(
    client: ModelClient,
    settings: Settings,
    catalog: Catalog,
    now: datetime,
    request_text: str,
    sql: str,
    conditions: Sequence[str],
) -> str:
    listed = "\n".join(f"- {condition}" for condition in conditions)
    task = (
        f"Today is {now.date()}.\n\nREQUEST\n{request_text}\n\nSQL\n{sql}\n\nCONDITIONS\n{listed}"
    )

    def write_prompt(correction: str) -> list[Message]:
        instructions = read_instructions(settings, files(__package__) / "rewrite.md", catalog)
        tables = [table.name for table in parse_select(sql, catalog).find_all(exp.Table)]
        question = f"{task}\n\n{correction}".strip()
        return with_data(instructions, question, catalog, tables, settings.model_input_tokens)

    correction = ""
    for _ in range(1 + _REPAIRS):
        answer = await client.structured(
            await asyncio.to_thread(write_prompt, correction), Rewritten
        )
        try:
            await asyncio.to_thread(_check, answer.sql, sql, catalog, now)
        except InvalidArgument as error:
            problem = error.message
            correction = f"YOUR LAST ANSWER\n{answer.sql}\nIt can't be used. {problem}"
        else:
            return answer.sql
    raise FailedPrecondition(
        "CANNOT_FILTER",
        "The model could not write this component's SQL again for those filter values. "
        f"Ask for the page again with the filter in words. Its last try failed this way: {problem}",
    )


def _check(sql: str, before: str, catalog: Catalog, now: datetime) -> None:
    prepare(sql, catalog, now)
    old, new = (_column_count(parse_select(text, catalog)) for text in (before, sql))
    if old and new and old != new:
        raise form.mistake(f"The result must keep its {old} columns.")


def _column_count(tree: exp.Expr) -> int | None:
    return len(tree.selects) if isinstance(tree, exp.Query) and not tree.is_star else None
