"""What a chain's run says when it waits or has finished, saved in its conversation."""

import json
from typing import Any

from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.agent.state import Context, answered
from tallytree_orchestrator.agent.transcript import About
from tallytree_orchestrator.approvals.wording import request_for
from tallytree_orchestrator.chains.ledger import Ledger
from tallytree_orchestrator.chains.packing import unpack
from tallytree_orchestrator.language.phrasebook import lines, paragraphs
from tallytree_orchestrator.runs import rows


async def waiting_answer(ledger: Ledger, context: Context) -> pb.Answer:
    asked = [unpack(t.asked.pending, pb.PendingInput) for t in ledger.due.values() if t.asked]
    order = {node: position for position, node in enumerate(ledger.definition.nodes)}
    asked.sort(key=lambda pending: (pending.HasField("approval"), order[pending.node]))
    # A message can answer one question, or any of the approvals. RespondToRun can answer all.
    posed = asked[:1] if asked[0].HasField("question") else asked
    answer = _with_page(_pages(ledger)[-1:], context)
    answer.status = pb.ANSWER_STATUS_ASKED
    answer.reply = paragraphs(_notes(ledger), request_for(posed, context.phrase))
    answer.pending_inputs.extend(asked)
    answer.node_id = await context.transcript.save_inputs(posed, "", _about(ledger), anew=True)
    return answer


async def final_answer(ledger: Ledger, context: Context) -> pb.Answer:
    ends = [node for node in ledger.outputs if ledger.definition.nodes[node].type == "end"]
    message = paragraphs(*(ledger.kept[node].get("message", "") for node in ends))
    outputs = {key: value for node in ends for key, value in ledger.outputs[node].items()}
    finished = context.phrase("chain.finished", name=ledger.definition.name)
    answer = answered(paragraphs(message or finished, _notes(ledger)), _all(ledger, "memory_ids"))
    answer.outputs_json = json.dumps(outputs, ensure_ascii=False)
    answer.MergeFrom(_with_page([page for page in _pages(ledger) if page.page_id][-1:], context))
    data = {"chain": ledger.definition.name, "chain_revision": context.attempt.run.chain_revision}
    answer.node_id = await context.transcript.save_reply(answer, _about(ledger), "assistant", data)
    return answer


def _pages(ledger: Ledger) -> list[pb.Answer]:
    return [unpack(kept["page"], pb.Answer) for kept in ledger.kept.values() if "page" in kept]


def _with_page(pages: list[pb.Answer], context: Context) -> pb.Answer:
    """An answer has one page, whose rows go ahead in events. Others are in their nodes' outputs."""
    answer = pages[0] if pages else pb.Answer()
    for result in answer.results:
        context.show(pb.DataContent(sql_result=rows.without_rows(result), replace=True))
        for number, part in enumerate(rows.split(result)):
            context.show(pb.DataContent(preview_result=part, replace=not number))
    if answer.page_id:
        context.show(pb.DataContent(page_schema_json=answer.page_json, replace=True))
    bare = list(map(rows.without_rows, answer.results))
    return pb.Answer(
        page_id=answer.page_id, page_json=answer.page_json, planner=answer.planner, results=bare
    )


def _notes(ledger: Ledger) -> str:
    return lines(*_all(ledger, "notes"))


def _about(ledger: Ledger) -> About:
    return About({"memory_ids": _all(ledger, "memory_ids")}, {})


def _all(ledger: Ledger, key: str) -> list[Any]:
    return list(dict.fromkeys(item for kept in ledger.kept.values() for item in kept.get(key, ())))
