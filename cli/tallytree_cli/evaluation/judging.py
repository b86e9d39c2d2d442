"""Puts one question to the ordinary agent, and sets its answer against the reference."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Literal

from tallytree import Answer, AskOptions, Client, Result, TallytreeError
from tallytree.common.v1.common_pb2 import Clock
from tallytree.graphstore.v1.graphstore_pb2 import DeleteGraphRequest
from tallytree.orchestrator.v1.orchestrator_pb2 import DeleteRunsRequest
from tallytree.page_runs import MOST_ROWS
from tallytree.results import join_parts
from tallytree.sqlgen.v1.sqlgen_pb2 import Component, DeletePageRequest, PreviewRequest
from tallytree_cli.evaluation.cases import Case
from tallytree_cli.evaluation.comparing import Comparison, rounded_places
from tallytree_cli.turns import take_turn

Verdict = Literal["right", "wrong", "declined", "failed"]
VERDICTS: tuple[Verdict, ...] = ("right", "wrong", "declined", "failed")


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    differences: tuple[str, ...] = ()
    reply: str = ""
    sql: str = ""


def judge(client: Client, case: Case, source: str | None, now: str | None) -> Judgement:
    try:
        expected = _reference(client, case.sql, source, now) if case.sql else None
    except TallytreeError as error:
        return Judgement("failed", (f"The reference SQL did not run. {error.message}",))
    options = AskOptions(source=source, now=now, max_rows=MOST_ROWS, skip_memory=True)
    try:
        answer = _converse(client, [*(case.before or ()), case.question], options)
    except TallytreeError as error:
        return Judgement("failed", (error.message,))
    if answer.status == "error":
        return Judgement("failed", (answer.reply,), answer.reply)
    if answer.status != "answered":
        if expected is None:
            return Judgement("right", reply=answer.reply)
        return Judgement("declined", (answer.reply,), answer.reply)
    if expected is None:
        sql = answer.results[0].sql if answer.results else ""
        return Judgement(
            "wrong", ("It answered, and should have asked or declined.",), answer.reply, sql
        )
    if not answer.results:
        return Judgement("declined", (answer.reply,), answer.reply)
    comparison = Comparison(case.ordered, rounded_places(case.sql or ""))
    found = ((comparison.differences(expected, result), result) for result in answer.results)
    differences, nearest = min(found, key=lambda pair: bool(pair[0]))
    return Judgement(
        "wrong" if differences else "right", (*differences,), answer.reply, nearest.sql
    )


def _reference(client: Client, sql: str, source: str | None, now: str | None) -> Result:
    request = PreviewRequest(
        source=source or "",
        component=Component(component_id="reference", sql=sql),
        clock=Clock(now=now or ""),
        max_rows=MOST_ROWS,
    )
    return join_parts(part.result for part in client.sqlgen.Preview(request))


def _converse(client: Client, messages: list[str], options: AskOptions) -> Answer:
    with _leaving_nothing(client) as answers:
        for message in messages:
            answers.append(take_turn(client, message, **options))
            if answers[-1].status == "error":
                break
            options["conversation_id"] = answers[-1].conversation_id
        return answers[-1]


@contextmanager
def _leaving_nothing(client: Client) -> Iterator[list[Answer]]:
    """A check that runs every night must not bury the user's own conversations and pages."""
    answers: list[Answer] = []
    try:
        yield answers
    finally:
        with suppress(TallytreeError):
            if answers and answers[-1].status == "asked":
                client.cancel(answers[-1].run_id)
            for page_id in {answer.page_id for answer in answers} - {""}:
                client.sqlgen.DeletePage(DeletePageRequest(page_id=page_id))
            if answers and answers[0].conversation_id:
                conversation = answers[0].conversation_id
                client.orchestrator.DeleteRuns(DeleteRunsRequest(conversation_id=conversation))
                client.graphstore.DeleteGraph(DeleteGraphRequest(graph_id=conversation))
