"""/remember, /memories and /forget. Their nodes hold the memories' ids, and not their text."""

import re
from collections.abc import Sequence
from contextlib import suppress

from tallytree.errors import InvalidArgument, NotFound
from tallytree.memory.v1 import memory_pb2
from tallytree.memory.v1.memory_pb2 import MEMORY_KIND_FACT, Memory
from tallytree_orchestrator.commands.interface import Call, Outcome, refusing
from tallytree_orchestrator.language import intent
from tallytree_orchestrator.language.phrasebook import lines
from tallytree_orchestrator.language.words import words_of
from tallytree_orchestrator.memory import lookup
from tallytree_runtime.ids import derive_id, is_id

_SHORT_ID = 8
_START_OF_ID = re.compile(r"[0-9a-f]{8,31}")
_LISTED = 50
_FOUND = 10


async def remember(call: Call) -> Outcome:
    if refusal := _refusal(call, needs="remember"):
        return refusal
    run, memory, phrase = call.run, call.context.peers.memory, call.context.phrase
    fact = Memory(
        text=call.argument, source_graph_id=run.conversation_id, source_node_id=run.message_node_id
    )
    request = memory_pb2.AddMemoriesRequest(memories=[fact], request_id=run.run_id)
    said, ids = [], []
    for held in (await memory.AddMemories(request)).memories:
        ids.append(held.memory_id)
        if held.source_node_id != run.message_node_id:
            said.append(phrase("known_already", fact=held.text))
            continue
        said.append(phrase("noted", fact=held.text))
        history = memory_pb2.GetMemoryHistoryRequest(memory_id=held.memory_id, page_size=1000)
        for old in (await memory.GetMemoryHistory(history)).memories:
            if old.superseded_by == held.memory_id:
                said.append(phrase("replaced", fact=old.text))
    if intent.sounds_like_filter(call.argument):
        said.append(phrase("no_standing_filter"))
    note = phrase("remembered_node", ids=_ids(ids))
    return Outcome(lines(*said), "remembered", {"text": note}, memory_ids=ids)


async def list_memories(call: Call) -> Outcome:
    if refusal := _refusal(call):
        return refusal
    phrase = call.context.phrase
    if call.argument:
        found = await _search(call)
        if not found:
            return Outcome(phrase("nothing_found"), "memories")
        return _listing(call, "memories_found", found)
    facts = await lookup.listed(call.context.equipment, kind=MEMORY_KIND_FACT)
    if not facts:
        return Outcome(phrase("no_memories"), "memories")
    more = phrase("more_memories", count=len(facts) - _LISTED) if len(facts) > _LISTED else ""
    return _listing(call, "known", facts[-_LISTED:], more)


async def forget(call: Call) -> Outcome:
    if refusal := _refusal(call, needs="forget"):
        return refusal
    context, phrase = call.context, call.context.phrase
    if intent.means_everything(call.argument):
        return refusing("UNCLEAR_MEMORY", phrase("forget_all"))
    candidates: list[Memory] = []

    async def choose() -> str:
        candidates.extend(await _with_id(call) or await _with_words(call))
        return candidates[0].memory_id if len(candidates) == 1 else ""

    # The choice is kept, or a second attempt could find another memory and forget that too.
    action_id = derive_id(call.run.run_id, "forget")
    if chosen := await context.attempt.once(action_id, choose, repeatable=True):
        ids = [chosen]
        request = memory_pb2.ForgetMemoriesRequest(memory_ids=ids, request_id=call.run.run_id)
        await context.peers.memory.ForgetMemories(request)
        # Quoting it would store the text anew.
        return Outcome(phrase("forgotten", id=_ids(ids)), "forgotten", {"forgotten_id": chosen})
    if not is_id(call.argument) and not _START_OF_ID.fullmatch(call.argument):
        candidates = candidates or await _search(call)
    if not candidates:
        return refusing("MEMORY_NOT_FOUND", phrase("nothing_to_forget"))
    how = phrase("forget_by_id", id=_ids([candidates[0].memory_id]))
    return _listing(call, "which_to_forget", candidates[:_FOUND], how, refusal="UNCLEAR_MEMORY")


def _refusal(call: Call, needs: str = "") -> Outcome | None:
    phrase = call.context.phrase
    if call.context.turn.skip_memory:
        return refusing("MEMORY_SKIPPED", phrase("memory_skipped"))
    if needs and not words_of(call.argument):
        return refusing("MISSING_ARGUMENT", phrase("usage", usage=phrase(f"help.{needs}")))
    return None


async def _with_id(call: Call) -> list[Memory]:
    request = memory_pb2.GetMemoryRequest(memory_id=call.argument)
    with suppress(NotFound, InvalidArgument):
        return [(await call.context.peers.memory.GetMemory(request)).memory]
    if not _START_OF_ID.fullmatch(call.argument):
        return []
    held = await lookup.listed(call.context.equipment)
    return [memory for memory in held if memory.memory_id.startswith(call.argument)]


async def _with_words(call: Call) -> list[Memory]:
    """By words alone, since the closest in meaning may be quite another fact."""
    facts = await lookup.listed(call.context.equipment, kind=MEMORY_KIND_FACT)
    same = [fact for fact in facts if words_of(fact.text) == words_of(call.argument)]
    return same or [fact for fact in facts if intent.names_fact(call.argument, fact.text)]


async def _search(call: Call) -> list[Memory]:
    with call.context.saying_if_slow("command", "slow_recall"):
        return await lookup.search(call.context.equipment, call.argument, top_k=_FOUND)


def _listing(
    call: Call, heading: str, memories: Sequence[Memory], last: str = "", refusal: str = ""
) -> Outcome:
    phrase, ids = call.context.phrase, [memory.memory_id for memory in memories]
    items = (f"{_ids([memory.memory_id])}  {lookup.quoted(memory)}" for memory in memories)
    return Outcome(
        lines(phrase.listing(heading, items), last),
        "memories",
        {"text": phrase("memories_node", ids=_ids(ids))},
        memory_ids=ids,
        refusal=refusal,
    )


def _ids(memory_ids: Sequence[str]) -> str:
    return ", ".join(id_[:_SHORT_ID] if is_id(id_) else id_ for id_ in memory_ids)
