"""/meet and /teams: bring a meeting's subtitles into the conversation, and into memory."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial

import structlog

from tallytree.errors import TallytreeError
from tallytree_orchestrator.attachments.store import Attachments
from tallytree_orchestrator.commands.interface import Call, Command, Outcome, refusing
from tallytree_orchestrator.language.phrasebook import Phrasebook, lines, paragraphs
from tallytree_orchestrator.meetings import stored
from tallytree_orchestrator.meetings.files import read_meeting
from tallytree_orchestrator.meetings.google_meet import fetch_meet
from tallytree_orchestrator.meetings.model import Meeting
from tallytree_orchestrator.meetings.teams import fetch_teams
from tallytree_runtime.ids import derive_id

_EXPORTS = (".vtt", ".srt", ".sbv", ".txt", ".docx")
_SPEAKERS_NAMED = 12
_SPEAKERS_KEPT = 200

log = structlog.get_logger()


@dataclass(frozen=True)
class _Service:
    # Also the start of its settings' names.
    command: str
    name: str
    fetch: Callable[[str, str, str], Awaitable[Meeting]]


_SERVICES = (
    _Service("meet", "Google Meet", fetch_meet),
    _Service("teams", "Microsoft Teams", fetch_teams),
)


def commands(attachments: Attachments) -> list[Command]:
    return [
        Command(
            service.command,
            partial(_bring, attachments, service),
            takes_attachments=True,
            takes_token=True,
        )
        for service in _SERVICES
    ]


async def _bring(attachments: Attachments, service: _Service, call: Call) -> Outcome:
    context, phrase = call.context, call.context.phrase
    if len(call.attachment_ids) > 1:
        return refusing("ONE_MEETING_AT_A_TIME", phrase("meeting.one_file"))
    if call.attachment_ids:
        meeting = await _read(attachments, call)
    elif call.argument.lower().endswith(_EXPORTS):
        return refusing("NO_ATTACHMENT", phrase("meeting.not_attached"))
    elif not call.meeting_token:
        setting = f"TALLYTREE_{service.command.upper()}_TOKEN"
        return refusing(
            "NO_MEETING_TOKEN", phrase("meeting.no_token", service=service.name, setting=setting)
        )
    else:
        context.attempt.narrate(phrase("meeting.fetching", service=service.name))
        base_url = getattr(context.settings, f"{service.command}_url")
        meeting = await service.fetch(call.argument, call.meeting_token, base_url)
    return await _keep(attachments, meeting, call)


async def _read(attachments: Attachments, call: Call) -> Meeting:
    principal, (attachment_id,) = call.run.principal, call.attachment_ids
    name = (await attachments.describe(principal, attachment_id)).name
    content = await attachments.read(principal, attachment_id)
    meeting = await asyncio.to_thread(read_meeting, name, content)
    return replace(meeting, title=" ".join(call.argument.split())[:200] or meeting.title)


async def _keep(attachments: Attachments, meeting: Meeting, call: Call) -> Outcome:
    run, phrase, meeting_id = call.run, call.context.phrase, stored.meeting_id_of(meeting)
    step, file = derive_id(run.run_id, meeting_id), stored.transcript_file(meeting)
    (transcript,) = await attachments.add(run.principal, run.conversation_id, step, [file])
    fate = await _remember(meeting, call)
    return Outcome(
        paragraphs(_describe(meeting, phrase), phrase(f"meeting.{fate}")),
        node_type="meeting",
        data={
            "meeting_id": meeting_id,
            "title": meeting.title,
            "speakers": meeting.speakers[:_SPEAKERS_KEPT],
            "duration_seconds": meeting.duration_seconds,
            "line_count": len(meeting.lines),
            "transcript_id": transcript.attachment_id,
            "remembered": fate == "remembered",
        },
        attachments=[transcript.to_proto()],
    )


async def _remember(meeting: Meeting, call: Call) -> str:
    """Returns what became of the lines, as the name of the sentence that says so."""
    context = call.context
    if context.turn.skip_memory:
        return "memory_skipped"
    context.begin("remember", context.phrase("meeting.remembering"))
    try:
        with context.saying_if_slow("remember", "meeting.slow"):
            await stored.remember_lines(context.peers, meeting, call.run, context.turn.now)
    except TallytreeError as failure:
        log.warning("memory is down", reason=failure.reason)
        return "memory_down"
    return "remembered"


def _describe(meeting: Meeting, phrase: Phrasebook) -> str:
    spoken = Counter(line.speaker for line in meeting.lines if line.speaker)
    speakers = [f"{name} ({count})" for name, count in spoken.most_common(_SPEAKERS_NAMED)]
    if others := len(spoken) - len(speakers):
        speakers.append(phrase("meeting.others", count=others))
    seconds = meeting.duration_seconds
    return lines(
        phrase("meeting.brought", title=meeting.title, count=len(meeting.lines)),
        phrase("meeting.lasted", minutes=max(1, round(seconds / 60))) if seconds else "",
        phrase.naming("meeting.speakers", speakers) or phrase("meeting.no_speakers"),
    )
