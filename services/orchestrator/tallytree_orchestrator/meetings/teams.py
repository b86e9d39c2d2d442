"""Fetches a transcript from Microsoft Graph, version 1.0."""

import re
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any
from urllib.parse import quote, urlencode

from tallytree.errors import InvalidArgument, NotFound
from tallytree_orchestrator.meetings.captions import read_captions
from tallytree_orchestrator.meetings.model import Line, Meeting, meeting_of
from tallytree_orchestrator.meetings.web_api import MAX_PAGES, Provider, WebApi, open_api

_JOIN_ID = re.compile(r"[0-9][0-9 ]{8,24}")
_MEETING_ID = re.compile(r"[\w=+/-]{16,}", re.ASCII)
# Stopping and starting makes a new transcript. One from long before is an earlier occurrence.
_ONE_OCCURRENCE = timedelta(hours=12)


async def fetch_teams(reference: str, token: str, base_url: str) -> Meeting:
    """`reference` is a join link, the meeting ID of the invitation, or Graph's own id."""
    provider = Provider(
        "Microsoft Teams",
        base_url,
        token,
        "TALLYTREE_TEAMS_TOKEN",
        "OnlineMeetingTranscript.Read.All, with OnlineMeetings.Read",
    )
    async with open_api(provider) as api:
        meeting = await _find(api, reference)
        path = f"me/onlineMeetings/{quote(meeting['id'], safe='')}/transcripts"
        made = {
            t["id"]: datetime.fromisoformat(t["createdDateTime"]) for t in await _all(api, path)
        }
        if not made:
            raise NotFound(
                "NO_TRANSCRIPT", "That meeting has no transcript. Was transcription switched on?"
            )
        newest = max(made.values())
        parts = sorted(
            (time, name) for name, time in made.items() if newest - time < _ONE_OCCURRENCE
        )
        start = parts[0][0]
        lines: list[Line] = []
        for time, name in parts:
            content = await api.get(f"{path}/{quote(name, safe='')}/content?$format=text/vtt")
            late = (time - start).total_seconds()
            captions = read_captions(content.content.decode("utf-8-sig", errors="replace"))
            lines += (replace(line, seconds=(line.seconds or 0) + late) for line in captions)
        return meeting_of(meeting.get("subject") or "Teams meeting", lines, start.isoformat())


async def _find(api: WebApi, reference: str) -> dict[str, Any]:
    if reference.startswith("https://"):
        link = reference.replace("'", "''")
        condition = f"JoinWebUrl eq '{link}'"
    elif _JOIN_ID.fullmatch(reference):
        condition = f"joinMeetingIdSettings/joinMeetingId eq '{reference.replace(' ', '')}'"
    elif _MEETING_ID.fullmatch(reference):
        return await api.json(f"me/onlineMeetings/{quote(reference, safe='')}")
    else:
        raise InvalidArgument(
            "INVALID_MEETING",
            "Give the meeting's join link, or the meeting ID from its invitation.",
        )
    query = urlencode({"$filter": condition}, quote_via=quote, safe="$")
    if found := await _all(api, f"me/onlineMeetings?{query}"):
        return found[0]
    raise NotFound("MEETING_NOT_FOUND", "Microsoft Teams has no such meeting of yours.")


async def _all(api: WebApi, link: str) -> list[dict[str, Any]]:
    items: list[dict[str, Any]] = []
    for _ in range(MAX_PAGES):
        page = await api.json(link)
        items += page["value"]
        if not (link := page.get("@odata.nextLink", "")):
            return items
    raise api.misshapen()
