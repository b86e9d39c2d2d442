"""One contract for every vector index, and what the one on disk does when it is opened again."""

import os
from contextlib import asynccontextmanager

import numpy as np
import pytest
from qdrant_client import QdrantClient, models

from tallytree.errors import FailedPrecondition, Unavailable
from tallytree_memory.index.edge import EdgeIndex
from tallytree_memory.index.interface import Entry, ModelStamp
from tallytree_memory.index.server import ServerIndex
from tallytree_memory.index.transient import TransientIndex
from tallytree_memory.memories import Kind
from tallytree_runtime.identity import Principal
from tallytree_runtime.ids import new_id
from tallytree_runtime.settings import Settings
from tests.support.errors import fails_with
from tests.support.hosting import free_port

ANN = Principal("acme", "ann")
X, Y, BETWEEN = [1, 0], [0, 1], [0.6, 0.8]
ALL = tuple(Kind)
MODEL = ModelStamp("a model", [1.0, 0.0])


def rows(*vectors):
    return np.array(vectors, dtype=np.float32)


def entry(entry_id, *passages, kind=Kind.FACT):
    return Entry(entry_id, kind, rows(*passages))


@asynccontextmanager
async def edge(folder, model=MODEL):
    index = await EdgeIndex.open(folder / "index", model)
    try:
        yield index
    finally:
        await index.close()


def qdrant_settings(url, **more):
    return Settings(_env_file=None, qdrant_url=url, **more)


# No package that CI can reach holds a Qdrant server, so that case runs only where one is named.
SERVER = os.environ.get("QDRANT_TEST_URL")


@pytest.fixture(params=["edge", "transient", "qdrant-client local", *["server"] * bool(SERVER)])
async def index(request, tmp_path):
    if request.param == "transient":
        yield TransientIndex()
    elif request.param == "edge":
        async with edge(tmp_path) as opened:
            yield opened
    else:
        url, name = SERVER if request.param == "server" else tmp_path.as_uri(), f"test_{new_id()}"
        opened = await ServerIndex.open(qdrant_settings(url, qdrant_collection=name), MODEL)
        yield opened
        await opened._client.delete_collection(name)
        await opened.close()


async def test_an_entry_is_as_close_as_its_closest_passage(index):
    long = entry("long", Y, *[X] * 20)
    await index.put(ANN, [long, entry("near", BETWEEN), entry("far", Y, kind=Kind.TURN)])
    assert await index.nearest(ANN, rows(X), ALL, 2) == pytest.approx({"long": 1, "near": 0.6})
    assert await index.nearest(ANN, rows(X, Y), [Kind.TURN], 9) == pytest.approx({"far": 1})
    assert await index.cosines(ANN, rows(X), ["far", "unknown"]) == pytest.approx({"far": 0})
    await index.remove(ANN, ["long"])
    assert await index.entry_ids(ANN) == {"near", "far"}


@pytest.mark.parametrize("other", [Principal("acme", "ann2"), Principal("rival", "ann")])
async def test_an_index_keeps_tenants_and_subjects_apart(index, other):
    await index.put(ANN, [entry("a", X)])
    assert await index.entry_ids(other) == set()
    assert await index.nearest(other, rows(X), ALL, 9) == {}
    assert await index.cosines(other, rows(X), ["a"]) == {}
    await index.put(other, [entry("a", Y)])
    await index.remove(other, ["a"])
    assert await index.nearest(ANN, rows(X), ALL, 9) == pytest.approx({"a": 1})


async def test_choosing_no_entries_never_means_all(index):
    names = set(map(str, range(2500)))
    await index.put(ANN, [entry(name, X) for name in names])
    await index.remove(ANN, [])
    assert await index.cosines(ANN, rows(X), []) == {}
    assert await index.entry_ids(ANN) == names


@pytest.mark.parametrize(
    ("model", "kept"),
    [
        (MODEL, {"a"}),
        (ModelStamp("another name", MODEL.probe), set()),
        (ModelStamp(MODEL.name, [0.0, 1.0]), set()),
        (ModelStamp(MODEL.name, [1.0, 0.0, 0.0, 0.0]), set()),
    ],
    ids=["same", "other name", "other weights", "other size"],
)
async def test_vectors_on_disk_are_kept_only_for_the_model_that_made_them(tmp_path, model, kept):
    async with edge(tmp_path) as index:
        await index.put(ANN, [entry("a", X)])
    async with edge(tmp_path, model) as index:
        assert await index.entry_ids(ANN) == kept
        await index.put(ANN, [entry("b", model.probe)])
        assert await index.cosines(ANN, rows(model.probe), ["b"]) == pytest.approx({"b": 1})


async def test_a_second_opener_is_turned_away_until_the_first_closes(tmp_path):
    async with edge(tmp_path) as first:
        assert await EdgeIndex.open(tmp_path / "index", ModelStamp("another", [1.0])) is None
        await first.put(ANN, [entry("a", X)])
    async with edge(tmp_path) as second:
        assert await second.entry_ids(ANN) == {"a"}


@pytest.mark.parametrize(
    ("model", "kept"), [(MODEL, {"one"}), (ModelStamp("big", [1, 0, 0]), set())]
)
async def test_a_collection_is_kept_only_for_the_model_that_filled_it(tmp_path, model, kept):
    settings = qdrant_settings(tmp_path.as_uri())
    first = await ServerIndex.open(settings, MODEL)
    await first.put(ANN, [entry("one", X)])
    await first.close()
    second = await ServerIndex.open(settings, model)
    assert await second.entry_ids(ANN) == kept
    await second.close()


async def test_another_programs_collection_is_left_alone(tmp_path):
    theirs = QdrantClient(path=str(tmp_path))
    theirs.create_collection("agent_memory", models.VectorParams(size=2, distance="Dot"))
    theirs.upsert("agent_memory", [models.PointStruct(id=7, vector=X)])
    theirs.close()
    with fails_with(FailedPrecondition, "COLLECTION_TAKEN"):
        await ServerIndex.open(qdrant_settings(tmp_path.as_uri()), MODEL)
    theirs = QdrantClient(path=str(tmp_path))
    assert theirs.count("agent_memory").count == 1
    theirs.close()


async def test_a_server_that_is_down_names_its_setting():
    with fails_with(Unavailable, "MEMORY_INDEX_UNAVAILABLE", "TALLYTREE_QDRANT_URL"):
        await ServerIndex.open(qdrant_settings(f"http://127.0.0.1:{free_port()}"), MODEL)
