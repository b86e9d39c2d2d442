"""/summarize: the branch so far, and the meetings on it."""

from tallytree_orchestrator.attachments.store import Attachments
from tallytree_orchestrator.commands.interface import Call, Outcome, refusing
from tallytree_orchestrator.history.grounds import Grounds
from tallytree_orchestrator.history.reading import History
from tallytree_orchestrator.history.summaries import Summarizer
from tallytree_orchestrator.language.phrasebook import lines, paragraphs
from tallytree_orchestrator.meetings.stored import read_transcript
from tallytree_orchestrator.memory import lookup

_TOKENS = 400


async def summarize(attachments: Attachments, call: Call) -> Outcome:
    context, phrase = call.context, call.context.phrase
    history, summarizer = await History.read(context), Summarizer(context)
    entries = history.entries if history.is_whole else history.since_summary
    # A meeting gets a section of its own.
    meetings = {n.field("meeting_id"): n for n in history.nodes if n.type == "meeting"}
    about_meetings = {node.run_id for node in history.nodes if node.type == "meeting"}
    talk = [entry for entry in entries if entry.node.run_id not in about_meetings]
    if history.is_whole:
        talk = [entry for entry in talk if entry.node.type != "summary"]

    sections, grounds = [], history.grounds_of(talk)
    if talk:
        sections.append(await summarizer.of_talk(talk, _TOKENS))
    for meeting_id, node in meetings.items():
        if node.data.get("remembered"):
            turns = await lookup.turns_of(context.equipment, meeting_id)
            said = [lookup.timed(turn) for turn in turns]
            grounds |= Grounds(meeting_sizes=frozenset({(meeting_id, len(turns))}))
        else:
            said = (await read_transcript(attachments, call.run.principal, node.data)).splitlines()
        if said:
            heading = phrase("meeting_summary", title=node.field("title"))
            sections.append(lines(heading, await summarizer.of_meeting(said, _TOKENS)))
    if not sections:
        return refusing("NOTHING_TO_SUMMARIZE", phrase("nothing_to_summarize"))

    text = paragraphs(*sections)
    data = history.fields_for(grounds) | {"text": text, "method": summarizer.method}
    if not history.is_unsure:
        data["through_node_id"] = context.turn.parent_node_id
    note = ""
    if summarizer.method == "extract":
        note = phrase("model_failed_summary" if context.equipment.model else "extracted_summary")
    return Outcome(paragraphs(text, note), "summary", data)
