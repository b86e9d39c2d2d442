import asyncio
from datetime import UTC, datetime, timedelta

from tallytree import AsyncClient
from tallytree.errors import Unauthenticated
from tallytree.orchestrator.v1.orchestrator_pb2 import RunEvent, WatchRunRequest
from tests.access.servers import serving
from tests.support.errors import fails_with
from tests.support.keys import keys_of, make_key


async def test_a_stream_ends_with_its_key_and_others_go_on(tmp_path):
    finish = asyncio.Event()

    async def watch(request, peers):
        yield RunEvent(sequence=1)
        await finish.wait()
        yield RunEvent(sequence=2)

    revoked, expired, good = (make_key(tmp_path, user) for user in ("ann", "bob", "eve"))
    async with (
        serving(tmp_path, {"WatchRun": watch}, sign_in="key") as address,
        AsyncClient(address, token=revoked) as ann,
        AsyncClient(address, token=expired) as bob,
        AsyncClient(address, token=good) as eve,
    ):
        streams = [each.orchestrator.WatchRun(WatchRunRequest()) for each in (ann, bob, eve)]
        for stream in streams:
            await anext(stream)
        keys = keys_of(tmp_path)
        keys.revoke(revoked)
        past = (datetime.now(UTC) - timedelta(seconds=1)).isoformat()
        before, bob_on = keys.path.read_text().split('"bob"')
        bob_on = bob_on.replace('"expires": null', f'"expires": "{past}"', 1)
        (draft := tmp_path / "draft.json").write_text(f'{before}"bob"{bob_on}')
        draft.replace(keys.path)

        for stream, reason in zip(streams, ("INVALID_TOKEN", "TOKEN_EXPIRED"), strict=False):
            with fails_with(Unauthenticated, reason, "API key"):
                await anext(stream)
        finish.set()
        assert [event.sequence async for event in streams[2]] == [2]
