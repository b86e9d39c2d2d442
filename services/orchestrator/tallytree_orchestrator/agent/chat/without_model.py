"""Replies that need no model. Only what was really served is ANSWERED."""

from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree.sqlgen.v1 import sqlgen_pb2
from tallytree_orchestrator.agent import replies
from tallytree_orchestrator.agent.state import TurnState, answered, declined
from tallytree_orchestrator.language import intent


def reply_without_model(state: TurnState, planned: sqlgen_pb2.PlanResponse) -> pb.Answer:
    text, recalled, has_source = state["request"], state["recalled"], bool(planned.source_id)
    suggestions = replies.listing(replies.SUGGESTIONS, planned.suggestions)
    advice = suggestions if has_source else replies.NO_SOURCE
    if intent.is_thanks(text):
        return answered(replies.WELCOME)
    if intent.is_small_talk(text):
        return answered(replies.paragraphs(replies.GREETING, advice))

    about_user = intent.asks_about_user(text)
    exact = {id_: fact for id_, fact in recalled.items() if intent.is_answered_by(text, fact)}
    if facts := exact or (recalled if about_user else {}):
        return answered(replies.listing(replies.KNOWN, list(facts.values())), list(facts))
    if about_user:
        if state["memory_down"]:
            return declined("MEMORY_UNAVAILABLE", replies.CANNOT_RECALL)
        return declined("NOT_KNOWN", replies.NOT_KNOWN, advice)

    quoted = replies.listing(replies.KNOWN, list(recalled.values()))
    if has_source:
        answer = declined("NOT_ABOUT_DATA", replies.NOT_ABOUT_DATA, quoted, suggestions)
    else:
        answer = declined("NO_SOURCE", replies.NO_SOURCE, quoted)
    answer.used_memory_ids.extend(recalled)
    return answer
