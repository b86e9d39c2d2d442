"""Fetches a transcript from the Google Meet REST API, version 2."""

import re
from collections.abc import AsyncIterator
from datetime import datetime
from typing import Any

from tallytree.errors import InvalidArgument, NotFound
from tallytree_orchestrator.meetings.model import Line, Meeting, meeting_of
from tallytree_orchestrator.meetings.web_api import MAX_PAGES, Provider, WebApi, open_api

_CODE = re.compile(r"(?:(?:https://)?meet\.google\.com/)?([a-z]+-[a-z]+-[a-z]+)/?(?:\?.*)?", re.I)
_RECORD = re.compile(r"conferenceRecords/[\w-]+", re.ASCII)
_KINDS_OF_USER = ("signedinUser", "anonymousUser", "phoneUser")
_RECORDS_TRIED = 10


async def fetch_meet(reference: str, token: str, base_url: str) -> Meeting:
    """`reference` is a meeting's link or code, a record's name, or empty for the last meeting."""
    code = _CODE.fullmatch(reference)
    if reference and not code and not _RECORD.fullmatch(reference):
        raise InvalidArgument(
            "INVALID_MEETING", "Give the meeting's link, or its code, such as abc-mnop-xyz."
        )
    provider = Provider(
        "Google Meet", base_url, token, "TALLYTREE_MEET_TOKEN", "meetings.space.readonly"
    )
    async with open_api(provider) as api:
        if reference and not code:
            records = [await api.json(reference)]
        else:
            # One code serves every instance of a recurring meeting. The newest come first.
            chosen = {"filter": f'space.meeting_code = "{code[1].lower()}"'} if code else {}
            found = await api.json("conferenceRecords", chosen | {"pageSize": str(_RECORDS_TRIED)})
            records = found.get("conferenceRecords", [])
        for record in records:
            if lines := await _lines(api, record):
                name = code[1].lower() if code else record["startTime"][:10]
                return meeting_of(f"Google Meet {name}", lines, record["startTime"])
    if not records:
        raise NotFound(
            "MEETING_NOT_FOUND",
            "Google Meet has no such meeting of yours. It keeps them for 30 days.",
        )
    raise NotFound(
        "NO_TRANSCRIPT", "That meeting has no transcript. Was transcription switched on?"
    )


async def _lines(api: WebApi, record: dict[str, Any]) -> list[Line]:
    entries = [
        entry
        async for transcript in _all(api, f"{record['name']}/transcripts", "transcripts")
        async for entry in _all(api, f"{transcript['name']}/entries", "transcriptEntries")
    ]
    if not entries:
        return []
    names = {
        person["name"]: person[kind].get("displayName", "")
        async for person in _all(api, f"{record['name']}/participants", "participants")
        for kind in _KINDS_OF_USER
        if kind in person
    }
    start = datetime.fromisoformat(record["startTime"])
    lines = (
        Line(
            entry.get("text", ""),
            names.get(entry.get("participant"), ""),
            (datetime.fromisoformat(entry["startTime"]) - start).total_seconds(),
        )
        for entry in entries
    )
    return sorted(lines, key=lambda line: line.seconds or 0)


async def _all(api: WebApi, path: str, key: str) -> AsyncIterator[dict[str, Any]]:
    query = {"pageSize": "100"}
    for _ in range(MAX_PAGES):
        page = await api.json(path, query)
        for item in page.get(key, []):
            yield item
        if not page.get("nextPageToken"):
            return
        query["pageToken"] = page["nextPageToken"]
    raise api.misshapen()
