"""The query, page, recall and remember nodes."""

import pytest
import sqlglot

from tallytree.sqlgen.v1.sqlgen_pb2 import ListPagesRequest
from tallytree_orchestrator.chains.sql_values import bind, split_values
from tests.chains.building import approval, end, line, page, query, reason
from tests.support.shop import reference_rows


async def saved_titles(client):
    return [each.title for each in (await client.sqlgen.ListPages(ListPagesRequest())).pages]


@pytest.mark.parametrize(
    ("where", "value", "ids"),
    [
        ("last_name = {{ input.v }}", "O'Neil", [2]),
        ("city = {{ input.v }}", "北京", [3]),
        ("city = {{ input.v }}", "x' OR '1' = '1", []),
        ("id = {{ input.v }}", "1 OR 1 = 1", []),
        ("city = {{ input.v }}", "\\'; DROP TABLE orders; --", []),
        ("id = 1-{{ input.v }}", -2, [3]),
        ("city LIKE {{ '%' ~ input.v ~ '%' }} -- it's a comment", "York", [5]),
        ("city IN ({{ input.v }})", ["Cork", "New York"], [2, 5]),
        ("city IN {{ input.v }}", ["Cork"], [2]),
        ("id IN ({{ input.v }})", [], []),
        ("id NOT IN ({{ input.v }})", [], [1, 2, 3, 4, 5]),
    ],
)
async def test_a_value_in_a_query_stays_a_value(run, where, value, ids):
    chain = line(q=query(f"SELECT id FROM customers WHERE {where}\nORDER BY id"))
    chain.nodes[0]["inputs"] = {"v": {"type": "json", "default": value}}
    result = await run(chain)
    assert result.error is None
    assert result.nodes["q"]["rows"] == [{"id": id_} for id_ in ids]


@pytest.mark.parametrize("dialect", ["sqlite", "duckdb", "postgres", "mysql", "trino"])
def test_each_dialect_reads_a_value_back_as_one_literal(dialect):
    value = "a\\' OR ''='\n\" -- %s :name \\"
    sql = bind(split_values("SELECT {{ v }}")[0], [value], dialect)
    assert [each.name for each in sqlglot.parse_one(sql, dialect=dialect).expressions] == [value]


@pytest.mark.parametrize(
    ("node", "expected"),
    [
        (query("SELECT * FROM {{ 'orders' }}"), "INVALID_QUERY_VALUE"),
        (query("SELECT id, total FROM orders ORDER BY {{ 'total' }}"), "INVALID_QUERY_VALUE"),
        (query("SELECT id FROM orders WHERE id = {{ [1, 2] }}"), "INVALID_QUERY_VALUE"),
        (query("SELECT INTERVAL {{ 2 }}"), "INVALID_QUERY_VALUE"),
        (query("DELETE FROM orders WHERE id = {{ 1 }}"), "SQL_REFUSED"),
        (query("SELECT id FROM orders", max_rows=3), "TOO_MANY_ROWS"),
        (page("orders by city", source="parcels", if_ambiguous="fail"), "AMBIGUOUS_REQUEST"),
        (page("delete all orders"), "READ_ONLY"),
    ],
)
async def test_what_has_no_right_answer_fails_the_node(run, node, expected):
    result = await run(line(a=node))
    assert (reason(result), result.failed_node) == (expected, "a")


async def test_a_page_is_saved_and_comes_with_the_answer(run, client, data):
    result = await run(line(p=page("number of orders by {{ input.by }}")), inputs={"by": "channel"})
    expected = reference_rows(data["shop"], "SELECT channel, COUNT(*) FROM orders GROUP BY 1")
    assert sorted(tuple(row.values()) for row in result.nodes["p"]["rows"]) == expected
    assert sorted(result.answer.results[0].rows) == expected
    assert result.answer.page["pageId"] == result.nodes["p"]["page_id"]
    assert await saved_titles(client) == [result.nodes["p"]["title"]]


async def test_an_ambiguous_page_asks_in_the_conversation(chains, client, ann):
    await chains.put(line(p=page("orders by city")).text)
    asked = await client.ask("/run test", source="parcels")
    assert (asked.status, await saved_titles(client)) == ("asked", [])
    answer = await client.ask("delivery", conversation_id=asked.conversation_id)
    assert dict(answer.results[0].rows) == {"Cork": 4, "Lima": 2}
    assert await ann.line(asked.conversation_id) == ["command", "question", "user", "assistant"]


async def test_a_draft_is_shown_and_saved_only_once_approved(run, client, chains):
    chain = line(
        build=page("number of orders by channel", save=False),
        ok=approval(),
        save=page(draft="build", title="Mine"),
    )
    rejected, approved = await run(chain), await run(chain)
    assert len(approved.answer.results[0].rows) == 3
    await (await client.reject(rejected.run_id)).answer()
    assert await saved_titles(client) == []
    answer = await (await client.approve(approved.run_id)).answer()
    assert (answer.page["pageTitle"], len(answer.results[0].rows)) == ("Mine", 3)
    assert await saved_titles(client) == ["Mine"]


async def test_what_one_node_remembers_another_recalls(run, ann):
    result = await run(
        line(
            keep={"type": "remember", "text": "my region is {{ input.region }}"},
            find={"type": "recall", "query": "which region is mine"},
            done=end("{{ nodes.find.text }}"),
        ),
        inputs={"region": "north"},
    )
    assert [result.message] == await ann.facts() == ["my region is north"]
    assert result.answer.used_memory_ids == (result.nodes["keep"]["id"],)
