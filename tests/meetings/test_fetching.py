import pytest

from tallytree import errors
from tallytree_orchestrator.meetings.google_meet import fetch_meet
from tallytree_orchestrator.meetings.teams import fetch_teams
from tests.support.errors import fails_with
from tests.support.hosting import free_port
from tests.support.meeting_apis import GRAPH_ID, JOIN_ID, JOIN_LINK, MEET_CODE, TOKEN, MeetingApis


@pytest.fixture
def apis():
    with MeetingApis() as running:
        yield running


@pytest.fixture(params=["meet", "teams"])
def fetch(request, apis):
    if request.param == "meet":
        return lambda token=TOKEN: fetch_meet(MEET_CODE, token, apis.meet_url)
    return lambda token=TOKEN: fetch_teams(JOIN_LINK, token, apis.graph_url)


@pytest.mark.parametrize(
    "reference",
    [MEET_CODE, f"https://meet.google.com/{MEET_CODE.upper()}?hs=1", "conferenceRecords/held", ""],
)
async def test_meet_gives_every_page_of_the_newest_transcribed_call(apis, reference):
    meeting = await fetch_meet(reference, TOKEN, apis.meet_url)
    assert meeting.started == "2024-05-02T10:00:00Z"
    assert list(map(str, meeting.lines)) == [
        "[0:00:05] Ann: Shall we move the launch?",
        "[0:01:10] Bob: Yes, the launch moves to 14 May.",
        "[1:02:00] +1 ***-12: I will tell the warehouse.",
    ]


@pytest.mark.parametrize("reference", [JOIN_LINK, JOIN_ID, GRAPH_ID])
async def test_teams_joins_the_transcripts_of_the_newest_occurrence(apis, reference):
    meeting = await fetch_teams(reference, TOKEN, apis.graph_url)
    assert meeting.title == "Launch sync"
    assert list(map(str, meeting.lines)) == [
        "[0:00:05] Ann: Shall we move the launch?",
        "[0:30:05] Bob: Yes, the launch moves to 14 May.",
    ]


async def test_throttling_is_waited_out(apis, fetch):
    apis.failures += [(429, {"Retry-After": 0}), (503, {})]
    assert (await fetch()).speakers[:2] == ["Ann", "Bob"]
    assert apis.paths[0] == apis.paths[1] == apis.paths[2]


@pytest.mark.parametrize(
    ("failures", "kind", "reason"),
    [
        ([(429, {"Retry-After": 0})] * 5, errors.Unavailable, "MEETING_SERVICE_UNAVAILABLE"),
        ([(429, {"Retry-After": 3600})], errors.Unavailable, "MEETING_SERVICE_UNAVAILABLE"),
        ([(403, {})], errors.PermissionDenied, "MEETING_FORBIDDEN"),
        ([(404, {})], errors.NotFound, "MEETING_NOT_FOUND"),
        ([(400, {})], errors.FailedPrecondition, "MEETING_REQUEST_REFUSED"),
    ],
)
async def test_a_refusal_is_explained_without_the_token(apis, fetch, failures, kind, reason):
    apis.failures += failures
    with fails_with(kind, reason) as caught:
        await fetch()
    assert TOKEN not in str(caught.value)
    assert len(apis.paths) == len(failures)


async def test_a_missing_or_stale_token_names_its_setting(apis, fetch):
    with fails_with(errors.FailedPrecondition, "NO_MEETING_TOKEN", "TALLYTREE_(MEET|TEAMS)_TOKEN"):
        await fetch("")
    assert apis.paths == []
    with fails_with(
        errors.Unauthenticated, "MEETING_TOKEN_REFUSED", "TALLYTREE_(MEET|TEAMS)_TOKEN"
    ):
        await fetch("stale")


async def test_the_token_follows_no_link_to_another_server(apis):
    with MeetingApis() as other:
        apis.next_link_base = other.graph_url
        with fails_with(errors.Unavailable, "MEETING_SERVICE_UNAVAILABLE"):
            await fetch_teams(GRAPH_ID, TOKEN, apis.graph_url)
    assert other.paths == []


async def test_unknown_and_untranscribed_meetings_are_told_apart(apis):
    with fails_with(errors.NotFound, "MEETING_NOT_FOUND"):
        await fetch_meet("no-such-code", TOKEN, apis.meet_url)
    with fails_with(errors.NotFound, "MEETING_NOT_FOUND"):
        await fetch_teams("999 999 999 999", TOKEN, apis.graph_url)
    with fails_with(errors.NotFound, "NO_TRANSCRIPT"):
        await fetch_meet("conferenceRecords/silent", TOKEN, apis.meet_url)
    for call, url in ((fetch_meet, apis.meet_url), (fetch_teams, apis.graph_url)):
        with fails_with(errors.InvalidArgument, "INVALID_MEETING"):
            await call("../../me", TOKEN, url)
    with fails_with(errors.Unavailable, "MEETING_SERVICE_UNAVAILABLE", "Can't reach"):
        await fetch_meet(MEET_CODE, TOKEN, f"http://127.0.0.1:{free_port()}/v2")
