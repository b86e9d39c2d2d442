"""API keys, from the command that makes them to the server that takes them."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from tallytree import AsyncClient, errors
from tallytree.memory.v1 import memory_pb2 as pb
from tallytree_cli.commands import key as command
from tallytree_runtime.identity import Principal, current_principal
from tests.access.servers import STRONG_KEY, serving, who
from tests.support.errors import fails_with
from tests.support.keys import keys_of, make_key
from tests.support.processes import Command


def test_a_key_is_made_used_and_revoked_from_the_command_line(tmp_path):
    tallytree = Command(tmp_path, sign_in="key")
    rights = ["--role", "finance", "--attribute", "region=север", "--attribute", "region=a=b"]
    made = tallytree.run("key", "create", "Аня", *rights, "--expires", "2999-01-31")
    token = made.stdout.strip()
    assert token not in made.stderr + (tallytree.home / "keys.json").read_text()
    assert (tallytree.home / "keys.json").stat().st_mode & 0o077 == 0

    with tallytree.serve("graphstore") as server:
        remote = {"server": server.address, "home": tmp_path / "laptop"}
        assert tallytree.run("whoami", "--json", token=token, user="ben", **remote).json == {
            "user": "Аня",
            "tenant": "default",
            "roles": ["finance"],
            "attributes": {"region": ["a=b", "север"]},
            "credential": "key",
            "expire_time": "2999-01-31T00:00:00Z",
        }
        at_home = tallytree.run("whoami", server=server.address)
        assert at_home.stdout.split("\n") == ["local (by the service key)", "operator", ""]

        assert tallytree.run("key", "revoke", token).code == 0
        refused = tallytree.run("whoami", token=token, **remote)
        assert (refused.code, "revoked" in refused.stderr) == (1, True)
    assert token not in server.output
    [listed] = tallytree.run("key", "list", "--json").json["keys"]
    assert (listed["state"], "sha256" in listed) == ("revoked", False)
    assert listed["id"] in made.stderr
    assert listed["create_time"] <= listed["revoke_time"] < listed["expire_time"]


@pytest.mark.parametrize(
    "options",
    [
        {"user": ""},
        {"user": "ann "},
        {"tenant": "x" * 200},
        {"role": [" "]},
        {"attribute": ["region"]},
        {"attribute": ["region="]},
        {"expires": "soon"},
        {"expires": "2001-01-01"},
        {"expires": "0d"},
        {"expires": "9" * 30 + "d"},
    ],
    ids=str,
)
def test_a_bad_key_is_not_made(tmp_path, monkeypatch, options):
    monkeypatch.setenv("TALLYTREE_HOME", str(tmp_path))
    with pytest.raises(errors.InvalidArgument):
        command.create(**{"user": "ann"} | options)
    assert keys_of(tmp_path).read() == []


def test_keys_made_at_once_are_all_kept(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        made = list(pool.map(lambda n: make_key(tmp_path, f"user {n}"), range(17)))
    keys = keys_of(tmp_path)
    assert [keys.find(secret).user for secret in made] == [f"user {n}" for n in range(17)]
    initials = [key.key_id[0] for key in keys.read()]
    with fails_with(errors.InvalidArgument, "AMBIGUOUS_KEY"):
        keys.revoke(max(initials, key=initials.count))
    with fails_with(errors.NotFound, "KEY_NOT_FOUND"):
        keys.revoke("")


async def test_only_a_live_key_signs_in(tmp_path):
    good = make_key(tmp_path, "ann")
    old = make_key(tmp_path, "ann", expires=datetime(2020, 1, 1, tzinfo=UTC))
    stored_hash = keys_of(tmp_path).read()[0].sha256
    async with serving(tmp_path, sign_in="key") as address:
        assert (await who(address, good, user="ben")).user == "ann"
        for reason, options in [
            ("SIGN_IN_REQUIRED", {}),
            ("SIGN_IN_REQUIRED", {"user": "ann"}),
            ("TOKEN_EXPIRED", {"token": old}),
            ("INVALID_TOKEN", {"token": good[:-1]}),
            ("INVALID_TOKEN", {"token": stored_hash}),
            ("INVALID_TOKEN", {"token": "a.b.c"}),
            ("INVALID_SERVICE_KEY", {"service_key": good}),
        ]:
            with fails_with(errors.Unauthenticated, reason):
                await who(address, **options)


async def test_a_mounted_file_is_followed_and_a_broken_one_admits_nobody(tmp_path):
    ann, ben = make_key(tmp_path / "v1", "ann"), make_key(tmp_path / "v2", "ben")
    (tmp_path / "v3").mkdir()
    (tmp_path / "v3/keys.json").write_text(json.dumps({"version": 2, "keys": []}))

    def mount(version):
        """As Kubernetes updates a Secret: it swaps a link to the folder."""
        (tmp_path / "next").symlink_to(version)
        (tmp_path / "next").replace(tmp_path / "data")

    settings = {"sign_in": "key", "keys_file": tmp_path / "data/keys.json"}
    async with serving(tmp_path / "home", **settings) as address:
        with fails_with(errors.Unauthenticated, "INVALID_TOKEN"):
            await who(address, ann)
        mount("v1")
        assert (await who(address, ann)).user == "ann"
        mount("v3")
        with fails_with(errors.Unavailable, "SIGN_IN_UNAVAILABLE"):
            await who(address, ann)
        with fails_with(errors.FailedPrecondition, "KEYS_FILE_UNUSABLE", "version 1"):
            make_key(tmp_path / "v3", "cy")
        mount("v2")
        assert (await who(address, ben)).user == "ben"
        with fails_with(errors.Unauthenticated, "INVALID_TOKEN"):
            await who(address, ann)


async def test_a_server_on_every_interface_passes_the_whole_principal_to_itself(tmp_path):
    seen = []

    async def relay(request, peers):
        seen.append(current_principal())
        if request.memory_id:
            return pb.GetMemoryResponse()
        return await peers.memory.GetMemory(pb.GetMemoryRequest(memory_id="again"))

    ann = Principal(
        "a&b", "Аня", frozenset({"x,y", "财务"}), frozenset({("k=", "1&2"), ("k=", "")})
    )
    token, _ = keys_of(tmp_path).create(ann)
    settings = {"sign_in": "key", "host": "0.0.0.0", "service_key": STRONG_KEY}
    async with (
        serving(tmp_path, {"GetMemory": relay}, **settings) as address,
        AsyncClient(address, token=token) as client,
    ):
        await client.memory.GetMemory(pb.GetMemoryRequest())
    assert address.startswith("127.0.0.1:")
    assert seen == [ann, ann]


async def test_the_spare_service_key_works_too(tmp_path):
    settings = {"sign_in": "key", "service_key": STRONG_KEY, "spare_service_key": STRONG_KEY[::-1]}
    async with serving(tmp_path, **settings) as address:
        for key in (STRONG_KEY, STRONG_KEY[::-1]):
            assert (await who(address, service_key=key)).roles == ["operator"]
