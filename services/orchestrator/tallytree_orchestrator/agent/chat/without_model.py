"""Replies that need no model. Only what was really served is ANSWERED."""

from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.agent.state import TurnState, answered, declined
from tallytree_orchestrator.language import intent
from tallytree_orchestrator.language.phrasebook import Phrasebook, paragraphs


def reply_without_model(state: TurnState, phrase: Phrasebook) -> pb.Answer:
    text, recalled, has_source = state["request"], state["recalled"], bool(state["source_id"])
    suggestions = phrase.listing("suggestions", state["suggestions"])
    advice = suggestions if has_source else phrase("no_source")
    if intent.is_thanks(text):
        return answered(phrase("welcome"))
    if intent.is_small_talk(text):
        return answered(paragraphs(phrase("greeting"), advice))

    about_user = intent.asks_about_user(text)
    exact = {id_: fact for id_, fact in recalled.items() if intent.is_answered_by(text, fact)}
    if facts := exact or (recalled if about_user else {}):
        return answered(phrase.listing("known", facts.values()), list(facts))
    if about_user:
        if state["memory_down"]:
            return declined("MEMORY_UNAVAILABLE", phrase("cannot_recall"))
        return declined("NOT_KNOWN", phrase("not_known"), advice)

    quoted = phrase.listing("known", recalled.values())
    if has_source:
        answer = declined("NOT_ABOUT_DATA", phrase("not_about_data"), quoted, suggestions)
    else:
        answer = declined("NO_SOURCE", phrase("no_source"), quoted)
    answer.used_memory_ids.extend(recalled)
    return answer
