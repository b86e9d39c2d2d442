"""The index follows SQL through restarts, damage and changes of model."""

import asyncio
import shutil
from pathlib import Path

import pytest
from structlog.testing import capture_logs

from tallytree.errors import Unavailable
from tallytree_memory.index.indexer import FOLDER as INDEX_FOLDER
from tallytree_memory.service import open_service
from tallytree_runtime.server import host
from tallytree_runtime.settings import Settings
from tests.memory.calls import (
    DISH,
    FISCAL_YEAR,
    REGION,
    WHICH_DISH,
    WHICH_REGION,
    add,
    embed,
    forget,
    listed,
    matches,
    recall,
    remember,
)
from tests.support.errors import fails_with
from tests.support.hosting import Hosted, hosted
from tests.support.stores import only_on_sqlite, settings_of
from tests.support.waiting import eventually

ENGLISH_MODEL = "sentence-transformers/all-MiniLM-L6-v2"


@pytest.fixture
async def home(tmp_path):
    """Ann's two facts, stored and indexed by a server that has stopped."""
    async with hosted(tmp_path, "memory") as server:
        memory = server.caller().memory
        await add(memory, DISH, FISCAL_YEAR)
        assert await recall(memory, WHICH_DISH) == [DISH]
    return tmp_path


def last_index_write(home):
    """The manifest is written last, and is blank during a write."""
    status = (home / INDEX_FOLDER / "manifest.json").stat()
    return status.st_mtime_ns if status.st_size else 0


async def test_a_restart_keeps_the_memories_and_embeds_none_again(home):
    written = last_index_write(home)
    async with hosted(home, "memory") as server:
        assert await listed(server.caller().memory) == [DISH, FISCAL_YEAR]
        assert await recall(server.caller().memory, WHICH_DISH) == [DISH]
    assert last_index_write(home) == written


async def test_writes_that_never_reached_the_index_are_seen_by_the_next_search(home):
    written = last_index_write(home)
    async with hosted(home, "memory") as server:
        memory = server.caller().memory
        dish, _ = await add(memory, DISH, REGION)
        await forget(memory, dish.memory_id)
    assert last_index_write(home) == written
    async with hosted(home, "memory") as server:
        assert await recall(server.caller().memory, WHICH_REGION) == [REGION]
        assert await recall(server.caller().memory, WHICH_DISH) == []


def interrupt_a_write(index):
    (index / "manifest.json").write_text("")


def lose_the_shard(index):
    shutil.rmtree(index / "shard")


def lose_the_segments(index):
    shutil.rmtree(index / "shard" / "segments")


def garble_the_shard(index):
    for file in (index / "shard").rglob("*.json"):
        file.write_text("garbage")


def put_a_file_in_its_place(index):
    shutil.rmtree(index)
    index.write_text("not a folder")


@pytest.mark.parametrize(
    "damage",
    [
        shutil.rmtree,
        interrupt_a_write,
        lose_the_shard,
        lose_the_segments,
        garble_the_shard,
        put_a_file_in_its_place,
    ],
)
async def test_a_damaged_index_is_made_again_from_the_stored_text(home, damage):
    damage(home / INDEX_FOLDER)
    async with hosted(home, "memory") as server:
        assert await recall(server.caller().memory, WHICH_DISH) == [DISH]


async def test_an_index_deleted_under_a_running_server_is_made_again(home):
    async with hosted(home, "memory") as server:
        memory = server.caller().memory
        await recall(memory, WHICH_DISH)
        shutil.rmtree(home / INDEX_FOLDER)
        await add(memory, REGION)
        found = await asyncio.gather(*(recall(memory, q) for q in [WHICH_REGION, WHICH_DISH] * 3))
        assert found == [[REGION], [DISH]] * 3
    assert last_index_write(home)


@only_on_sqlite
async def test_an_index_newer_than_a_restored_database_follows_the_database(home):
    shutil.copy(home / "memory.sqlite", home / "backup")
    async with hosted(home, "memory") as server:
        await forget(server.caller().memory, all=True)
        await add(server.caller().memory, REGION)
        assert await recall(server.caller().memory, WHICH_REGION) == [REGION]
    shutil.copy(home / "backup", home / "memory.sqlite")
    async with hosted(home, "memory") as server:
        assert await recall(server.caller().memory, WHICH_REGION) == []
        assert await recall(server.caller().memory, WHICH_DISH) == [DISH]


@only_on_sqlite
async def test_no_file_holds_a_forgotten_text_once_the_server_has_stopped(home):
    async with hosted(home, "memory") as server:
        await forget(server.caller().memory, all=True)
    for file in filter(Path.is_file, home.rglob("*")):
        assert b"carbonara" not in file.read_bytes(), file


async def test_no_log_line_holds_a_users_text(tmp_path):
    with capture_logs() as lines:
        async with hosted(tmp_path, "memory") as server:
            await remember(server.caller().memory, DISH)
            assert await recall(server.caller().memory, "carbonara") == [DISH]
    assert "carbonara" not in str(lines)


async def test_two_servers_on_one_home_see_each_others_writes(home):
    async with hosted(home, "memory") as one, hosted(home, "memory") as other:
        first, second = one.caller().memory, other.caller().memory
        for writer, reader in ((first, second), (second, first)):
            assert await recall(writer, WHICH_DISH) == await recall(reader, WHICH_DISH) == [DISH]
            (region,) = await add(writer, REGION)
            assert await recall(reader, WHICH_REGION) == [REGION]
            await forget(writer, region.memory_id)
            assert await recall(reader, WHICH_REGION) == []


async def test_vectors_go_back_to_disk_once_the_index_there_can_be_opened(home, monkeypatch):
    monkeypatch.setattr("tallytree_memory.index.indexer._DISK_RETRY_SECONDS", 0)
    put_a_file_in_its_place(home / INDEX_FOLDER)
    async with hosted(home, "memory") as server:
        assert await recall(server.caller().memory, WHICH_DISH) == [DISH]
        (home / INDEX_FOLDER).unlink()
        assert await recall(server.caller().memory, WHICH_DISH) == [DISH]
    assert last_index_write(home)


async def test_a_long_lived_server_indexes_without_waiting_for_a_search(home):
    async with hosted(home, "memory") as server:
        await add(server.caller("bob").memory, REGION)
    written, settings = last_index_write(home), settings_of(home)
    async with host({"memory": open_service}, settings, 0, long_lived=True) as address:
        await eventually(lambda: last_index_write(home) > written)
        written, server = last_index_write(home), Hosted(address, settings)
        await add(server.caller().memory, REGION)
        await eventually(lambda: last_index_write(home) > written)
        written = last_index_write(home)
        for user in ("ann", "bob"):
            assert await recall(server.caller(user).memory, WHICH_REGION) == [REGION]
        assert last_index_write(home) == written
        for channel in server.channels:
            await channel.close()


async def test_another_model_of_the_same_size_embeds_everything_again(home):
    async with hosted(home, "memory", embedding_model=ENGLISH_MODEL) as server:
        # Without a shared term, the score is the cosine alone.
        (match,) = await matches(server.caller().memory, "what food do I like best?")
        response = await embed(server.caller().memory, DISH, "what food do I like best?")
    fact, query = (vector.values for vector in response.vectors)
    assert (match.memory.text, response.model) == (DISH, ENGLISH_MODEL)
    assert match.score == pytest.approx(sum(map(float.__mul__, fact, query)), abs=1e-4)


async def test_without_a_model_only_search_and_embed_fail_and_it_is_tried_again(home):
    folder = home / "model"
    async with hosted(home, "memory", embedding_model=str(folder)) as server:
        memory = server.caller().memory
        for call in (recall, embed):
            with fails_with(
                Unavailable, "EMBEDDING_MODEL_UNAVAILABLE", "no such folder.*TALLYTREE"
            ):
                await call(memory, WHICH_DISH)
        await remember(memory, REGION)
        assert await listed(memory) == [DISH, FISCAL_YEAR, REGION]

        from huggingface_hub import hf_hub_download

        cached = hf_hub_download(
            Settings.model_fields["embedding_model"].default, "modules.json", local_files_only=True
        )
        folder.symlink_to(Path(cached).parent)
        assert await recall(memory, WHICH_REGION) == [REGION]


async def test_a_folder_that_holds_no_model_gives_a_clear_error(home):
    (home / "empty").mkdir()
    async with hosted(home, "memory", embedding_model=str(home / "empty")) as server:
        for _ in range(2):
            with fails_with(
                Unavailable, "EMBEDDING_MODEL_UNAVAILABLE", "TALLYTREE_EMBEDDING_MODEL"
            ):
                await recall(server.caller().memory, WHICH_DISH)
