"""/run, when it starts no chain. One that does is a run of another kind, and never comes here."""

from tallytree_orchestrator.chains.library import Library
from tallytree_orchestrator.commands.interface import Call, Outcome, refusing
from tallytree_orchestrator.language.phrasebook import paragraphs
from tallytree_runtime.paging import Paging

_LISTED = 50


async def run(library: Library, call: Call) -> Outcome:
    phrase, refusal = call.context.phrase, call.context.turn.chain_refusal
    stored = (await library.latest(call.run.principal, Paging(_LISTED))).items
    entries = (": ".join(filter(None, (chain.name, chain.description))) for chain in stored)
    listing = phrase.listing("chain.yours", entries) or phrase("chain.none")
    if not refusal:
        return Outcome(paragraphs(phrase("help.run"), listing), "help")
    reason, message = refusal
    return refusing(reason, paragraphs(message, listing if reason == "CHAIN_NOT_FOUND" else ""))
