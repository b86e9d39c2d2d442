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
    facts = exact or (recalled if about_user else {})
    is_about_talk = intent.asks_what_was_said(text) or intent.asks_about_meeting(text)
    if (is_about_talk or not facts) and (lines := _lines_that_answer(state, is_about_talk)):
        return answered(phrase.listing("heard", lines.values()), list(lines))
    if facts:
        return answered(phrase.listing("known", facts.values()), list(facts))
    if is_about_talk or (state["heard"] and intent.is_question(text)):
        if state["memory_down"]:
            return declined("MEMORY_UNAVAILABLE", phrase("cannot_recall"))
        near = phrase.listing("nearly_heard", (line for _, line in state["heard"].values()))
        return declined("NOT_KNOWN", phrase("not_heard"), near)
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


def _lines_that_answer(state: TurnState, is_about_talk: bool) -> dict[str, str]:
    """Recalled lines are an answer only if one has most of the words that are asked about."""
    text, heard = state["request"], state["heard"]
    names = intent.topic_of(" ".join(speaker for speaker, _ in heard.values()))
    named, asked = intent.topic_of(text) & names, intent.subject_of_talk(text) - names
    lines = {
        id_: line
        for id_, (speaker, line) in heard.items()
        if not named or named & intent.topic_of(speaker)
    }
    if not asked or not intent.is_question(text):
        return lines if is_about_talk else {}
    shared = {id_: len(asked & intent.topic_of(line)) for id_, line in lines.items()}
    share = max(shared.values(), default=0) / len(asked)
    if share < 0.5 or (share == 0.5 and not is_about_talk):
        return {}
    # Where the words are in a question, what answers it need not have them.
    is_asked = any(shared[id_] and ("?" in line or "？" in line) for id_, line in lines.items())
    return {id_: line for id_, line in lines.items() if shared[id_] or is_asked}
