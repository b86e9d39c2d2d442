"""One contract for every vector index, and what the one on disk does when it is opened again."""

from contextlib import asynccontextmanager

import numpy as np
import pytest

from tallytree_memory.index.edge import EdgeIndex
from tallytree_memory.index.interface import Entry, ModelStamp
from tallytree_memory.index.transient import TransientIndex
from tallytree_memory.memories import Kind
from tallytree_runtime.identity import Principal

ANN = Principal("acme", "ann")
X, Y, BETWEEN = [1, 0], [0, 1], [0.6, 0.8]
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


@pytest.fixture(params=["edge", "transient"])
async def index(request, tmp_path):
    if request.param == "transient":
        yield TransientIndex()
    else:
        async with edge(tmp_path) as opened:
            yield opened


async def test_an_entry_is_as_close_as_its_closest_passage(index):
    long = entry("long", Y, *[X] * 20)
    await index.put(ANN, [long, entry("near", BETWEEN), entry("far", Y, kind=Kind.TURN)])
    assert await index.nearest(ANN, rows(X), None, 2) == pytest.approx({"long": 1, "near": 0.6})
    assert await index.nearest(ANN, rows(X, Y), Kind.TURN, 9) == pytest.approx({"far": 1})
    assert await index.cosines(ANN, rows(X), ["far", "unknown"]) == pytest.approx({"far": 0})
    await index.remove(ANN, ["long"])
    assert await index.entry_ids(ANN) == {"near", "far"}


@pytest.mark.parametrize("other", [Principal("acme", "ann2"), Principal("rival", "ann")])
async def test_an_index_keeps_tenants_and_subjects_apart(index, other):
    await index.put(ANN, [entry("a", X)])
    assert await index.entry_ids(other) == set()
    assert await index.nearest(other, rows(X), None, 9) == {}
    assert await index.cosines(other, rows(X), ["a"]) == {}
    await index.put(other, [entry("a", Y)])
    await index.remove(other, ["a"])
    assert await index.nearest(ANN, rows(X), None, 9) == pytest.approx({"a": 1})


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
