import json
import unicodedata

import pytest

from tallytree.errors import InvalidArgument
from tallytree.graphstore.v1 import graphstore_pb2 as pb
from tests.graphstore.trees import edges, id_of, node, save, search
from tests.support.errors import fails_with

TEXTS = {
    "english": "Monthly REVENUE by country",
    "russian": "Выручка по городам, ещё и по Йошкар-Оле",
    "chinese": "按省份统计ＴＯＰ５入境人数",
    "european": "Straße İSTANBUL ΟΔΟΣ café",
    "signs": r"50%_off a/b c\d O'Neil",
    "decoy": "50 and 500xoff, ab, cd",
    "broken": "before\0after \ud83d alone",
}


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("country  revenue\n", ["english"]),
        ("month", ["english"]),
        ("revenue city", []),
        ("revenue выручка", []),
        ("ВЫРУЧКА город", ["russian"]),
        ("еще", ["russian"]),
        (unicodedata.normalize("NFD", "йошкар"), ["russian"]),
        ("入境", ["chinese"]),
        ("人数\u3000省份", ["chinese"]),
        ("top5", ["chinese"]),
        ("出境", []),
        ("STRASSE istanbul οδος CAFÉ", ["european"]),
        ("50", ["decoy", "signs"]),
        ("%", ["signs"]),
        ("％", ["signs"]),
        ("_", ["signs"]),
        ("50%off", []),
        ("50__off", []),
        ("a/b", ["signs"]),
        (r"c\d", ["signs"]),
        ("o'neil", ["signs"]),
        ("after alone", ["broken"]),
        ("before\0after", ["broken"]),
        pytest.param(" ".join(map(chr, range(0x4E00, 0x4E80))), [], id="128 words"),
    ],
)
async def test_a_match_holds_every_word_in_any_case_and_script(store, query, expected):
    escaped = {name: json.dumps({"name": name, "text": text}) for name, text in TEXTS.items()}
    await save(store, nodes=[node(name, data_json=data) for name, data in escaped.items()])
    assert await search(store, query) == expected


async def test_only_the_top_level_text_is_searched(store):
    others = ['{"title": "42"}', '{"inner": {"text": "42"}}', '{"text": 42}', '{"text": ["42"]}']
    await save(store, nodes=[node("a", "42"), *(node(data, data_json=data) for data in others)])
    assert await search(store, "42") == ["a"]


@pytest.mark.parametrize("page_size", [0, 1, 2])
async def test_matches_come_newest_first_from_one_graph_or_all(store, page_size):
    for alias, batch in (("talk", "ab"), ("other", "c"), ("talk", "de")):
        saved = await save(store, alias=alias, nodes=[node(name, "sales") for name in batch])
    assert await search(store, "sales", page_size=page_size) == list("edcba")
    assert await search(store, "sales", page_size=page_size, alias="other") == ["c"]
    within = {"graph_id": saved.graph.graph_id}
    assert await search(store, "sales", page_size=page_size, **within) == list("edba")


async def test_a_match_says_where_it_is(store):
    saved = await save(store, nodes=[node("a"), node("b", "sales")], edges=edges("a>b"))
    [match] = (await store.SearchNodes(pb.SearchNodesRequest(query="sales"))).matches
    assert match.graph == saved.graph
    assert (match.node.node_id, match.node.parent_node_id) == (id_of("b"), id_of("a"))


@pytest.mark.parametrize("query", ["", " \n\u3000", "\0", pytest.param("x" * 257, id="long")])
async def test_a_query_without_words_or_over_the_limit_is_refused(store, query):
    with fails_with(InvalidArgument, "INVALID_QUERY"):
        await search(store, query)
