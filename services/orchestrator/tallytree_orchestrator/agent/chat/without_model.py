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
    if not (exact and about_user) and (quotation := _from_meetings(state, phrase, bool(exact))):
        return quotation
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


def _from_meetings(state: TurnState, phrase: Phrasebook, has_fact: bool) -> pb.Answer | None:
    """Lines are an answer only if they speak of what is asked. Otherwise they are only near."""
    text, heard = state["request"], state["heard"]
    names = intent.topic_of(" ".join(speaker for speaker, _ in heard.values()))
    named, asked = intent.topic_of(text) & names, intent.subject_of_talk(text) - names
    lines = {
        id_: line
        for id_, (speaker, line) in heard.items()
        if not named or named & intent.topic_of(speaker)
    }
    shared = {id_: len(asked & intent.topic_of(line)) for id_, line in lines.items()}
    is_about_talk = intent.asks_what_was_said(text) or intent.asks_about_meeting(text)
    enough = max(shared.values(), default=0) * 2 >= len(asked)
    if lines and enough and (is_about_talk or (asked and intent.is_question(text))):
        # The best match may be the answer to a line that has the question's words.
        best = {id_: line for n, (id_, line) in enumerate(lines.items()) if shared[id_] or n < 2}
        return answered(phrase.listing("heard", best.values()), list(best))
    if not is_about_talk or has_fact or (intent.asks_about_user(text) and state["recalled"]):
        return None
    if state["memory_down"]:
        return declined("MEMORY_UNAVAILABLE", phrase("cannot_recall"))
    near = phrase.listing("nearly_heard", (line for _, line in heard.values()))
    return declined("NOT_KNOWN", phrase("not_heard"), near)
