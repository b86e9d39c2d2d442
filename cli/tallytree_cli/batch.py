"""`ask --batch`: each line is a conversation of its own, and no line can stop the rest."""

import codecs
import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from typing import Any

from pydantic import BaseModel, ValidationError

from tallytree import Answer, AskOptions, Client, TallytreeError
from tallytree.errors import InvalidArgument
from tallytree_cli.outcomes import as_answer
from tallytree_cli.references import find_source
from tallytree_cli.turns import take_turn


class _Case(BaseModel):
    question: str
    data: str | None = None
    now: str | None = None
    before: list[str] | None = None


def answer_batch(
    client: Client, content: bytes, *, data: str | None, now: str | None, max_rows: int | None
) -> Iterator[dict[str, Any]]:
    """`data` and `now` stand in where a line has none."""
    source_of: Callable[[str | None], str | None] = cache(partial(find_source, client))
    for number, raw in enumerate(content.split(b"\n"), 1):
        # Files that were joined together keep their marks.
        line = raw.removeprefix(codecs.BOM_UTF8).strip()
        if not line:
            continue
        fields: dict[str, Any] = {}
        try:
            fields = _read_fields(line, number)
            case = _read_case(fields, number)
            options = AskOptions(
                source=source_of(data if case.data is None else case.data),
                now=case.now or now,
                max_rows=max_rows,
                skip_memory=True,
            )
            answer = _converse(client, case, options)
        except TallytreeError as error:
            answer = as_answer(error)
        yield {"id": fields.get("id"), **answer.to_json()}


def _converse(client: Client, case: _Case, options: AskOptions) -> Answer:
    for number, message in enumerate(case.before or (), 1):
        earlier = take_turn(client, message, **options)
        if earlier.status == "error":
            # Without it, the question would be answered as if it stood alone.
            return replace(earlier, reply=f"Earlier message {number} failed. {earlier.reply}")
        options["conversation_id"] = earlier.conversation_id
    return take_turn(client, case.question, **options)


def _read_fields(line: bytes, number: int) -> dict[str, Any]:
    try:
        fields = json.loads(line.decode())
        if isinstance(fields, dict):
            json.dumps(fields.get("id"), allow_nan=False)
            return fields
    except UnicodeDecodeError:
        raise _bad_line(number, "it is not UTF-8") from None
    except (ValueError, RecursionError):
        raise _bad_line(number, "it is not valid JSON") from None
    raise _bad_line(number, 'it must be an object, such as {"id": 1, "question": "..."}')


def _read_case(fields: dict[str, Any], number: int) -> _Case:
    try:
        case = _Case.model_validate(fields)
        (case.data or "").encode()
    except ValidationError as invalid:
        problem = invalid.errors()[0]
        name = problem["loc"][0] if problem["loc"] else "line"
        why = "is missing" if problem["type"] == "missing" else f"is wrong ({problem['msg']})"
        raise _bad_line(number, f'"{name}" {why}') from None
    except UnicodeEncodeError:
        raise _bad_line(number, '"data" is not valid text') from None
    return case


def _bad_line(number: int, why: str) -> InvalidArgument:
    return InvalidArgument("INVALID_LINE", f"Can't read line {number}: {why}.")
