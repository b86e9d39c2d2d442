"""A local server that imitates the published shapes of Google Meet and Microsoft Graph.

with MeetingApis() as apis:
    await fetch_meet(MEET_CODE, TOKEN, apis.meet_url)
    await fetch_teams(JOIN_LINK, TOKEN, apis.graph_url)

`apis.failures` holds (status, headers) pairs, which the next requests get instead of an answer.
"""

import json
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qs, urlsplit

from tests.support.loopback import LoopbackServer

TOKEN = "a-users-own-token"
MEET_CODE = "abc-mnop-xyz"
JOIN_LINK = "https://teams.microsoft.com/l/meetup-join/19%3ameeting_X%40thread.v2/0?context=%7b%7d"
JOIN_ID = "123 456 789 012"
GRAPH_ID = "MSoxMjM0NTY3ODkwYWJjZGVm"

_RECORD = "conferenceRecords/held"
_SAID = [
    ("p1", "10:00:05.123456789", "Shall we move the launch?"),
    ("p2", "10:01:10", "Yes, the launch moves to 14 May."),
    ("p3", "11:02:00", "I will tell the warehouse."),
]
_MEET = {
    "conferenceRecords": [
        {"name": "conferenceRecords/silent", "startTime": "2024-05-09T10:00:00Z"},
        {"name": _RECORD, "startTime": "2024-05-02T10:00:00Z"},
    ],
    "conferenceRecords/silent/transcripts": [],
    f"{_RECORD}/transcripts": [{"name": f"{_RECORD}/transcripts/t", "state": "FILE_GENERATED"}],
    f"{_RECORD}/transcripts/t/entries": [
        {
            "participant": f"{_RECORD}/participants/{who}",
            "startTime": f"2024-05-02T{at}Z",
            "text": text,
        }
        for who, at, text in _SAID
    ],
    f"{_RECORD}/participants": [
        {"name": f"{_RECORD}/participants/{who}", kind: {"displayName": name}}
        for who, kind, name in [
            ("p1", "signedinUser", "Ann"),
            ("p2", "anonymousUser", "Bob"),
            ("p3", "phoneUser", "+1 ***-12"),
        ]
    ],
}
_TEAMS_MEETING = {"id": GRAPH_ID, "subject": "Launch sync"}
_TRANSCRIPTS = {
    "second": ("2024-05-02T10:30:00.1234567Z", "<v Bob>Yes, the launch moves to 14 May.</v>"),
    "first": ("2024-05-02T10:00:00.1234567Z", "<v Ann>Shall we move the launch?</v>"),
    "last-week": ("2024-04-25T10:00:00Z", "<v Ann>Old news.</v>"),
}


class MeetingApis(LoopbackServer):
    def __init__(self):
        self.failures = []
        self.paths = []
        apis = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                status, body, headers = apis._answer(self.path, self.headers.get("Authorization"))
                content = (body if isinstance(body, str) else json.dumps(body)).encode()
                self.send_response(status)
                for name, value in {"Content-Length": len(content), **headers}.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(content)

            def log_message(self, *_):
                pass

        super().__init__(Handler)
        self.meet_url, self.graph_url = f"{self.origin}/v2", f"{self.origin}/v1.0"
        self.next_link_base = self.graph_url

    def _answer(self, target, authorization):
        self.paths.append(target)
        url = urlsplit(target)
        query = {name: values[0] for name, values in parse_qs(url.query).items()}
        _, version, path = url.path.split("/", 2)
        if self.failures:
            status, headers = self.failures.pop(0)
        elif authorization != f"Bearer {TOKEN}":
            status, headers = 401, {}
        elif (body := (self._meet if version == "v2" else self._graph)(path, query)) is not None:
            return 200, body, {}
        else:
            status, headers = 404, {}
        return status, {"error": {"code": status, "message": f"refused {authorization}"}}, headers

    def _meet(self, path, query):
        if path not in _MEET:
            return next((r for r in _MEET["conferenceRecords"] if r["name"] == path), None)
        if query.get("filter") not in (None, f'space.meeting_code = "{MEET_CODE}"'):
            return {}
        key = path.rpartition("/")[2].replace("entries", "transcriptEntries")
        start = int(query.get("pageToken", 0))
        page = {key: items} if (items := _MEET[path][start : start + 2]) else {}
        return page | ({"nextPageToken": str(start + 2)} if _MEET[path][start + 2 :] else {})

    def _graph(self, path, query):
        meeting = f"me/onlineMeetings/{GRAPH_ID}"
        if path == "me/onlineMeetings":
            known = (
                f"JoinWebUrl eq '{JOIN_LINK}'",
                f"joinMeetingIdSettings/joinMeetingId eq '{JOIN_ID.replace(' ', '')}'",
            )
            return {"value": [_TEAMS_MEETING] * (query["$filter"] in known)}
        if path == f"{meeting}/transcripts":
            items = [{"id": name, "createdDateTime": at} for name, (at, _) in _TRANSCRIPTS.items()]
            if "$skiptoken" in query:
                return {"value": items[1:]}
            return {
                "value": items[:1],
                "@odata.nextLink": f"{self.next_link_base}/{path}?$skiptoken=1",
            }
        if path.endswith("/content") and query == {"$format": "text/vtt"}:
            return f"WEBVTT\n\n0:0:5.0 --> 0:0:9.320\n{_TRANSCRIPTS[path.split('/')[-2]][1]}\n"
        return _TEAMS_MEETING if path == meeting else None
