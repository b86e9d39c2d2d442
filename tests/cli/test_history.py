import json

import pytest

from tallytree.graphstore.v1.graphstore_pb2 import Edge, Node, SaveChangesRequest
from tests.cli.checks import assert_fails

FORKED = [
    (1, None, "user", {"text": "sales"}),
    (2, 1, "assistant", {"text": "Here [b]they[/b]\nare.\x1b[2J", "status": "answered"}),
    (3, 2, "user", {"text": "by week"}),
    (4, 3, "question", {"text": "Which date?", "options": ["paid", "sent"]}),
    (5, 4, "user", {"text": "paid"}),
    (6, 2, "user", {"text": "only 北京"}),
    (7, 6, "error", {"text": "The server stopped.", "status": "unfinished"}),
]


def node_id(number):
    return f"{number:08}".ljust(32, "a")


def save(client, nodes, alias="sales"):
    request = SaveChangesRequest(alias=alias, title="Sales", create_if_missing=True)
    for number, parent, kind, data in nodes:
        request.nodes.append(Node(node_id=node_id(number), type=kind, data_json=json.dumps(data)))
        if parent:
            edge = Edge(source_node_id=node_id(parent), target_node_id=node_id(number))
            request.edges.append(edge)
    return client.graphstore.SaveChanges(request).graph


def test_the_tree_shows_forks_the_current_node_and_unfinished_turns(command, client):
    save(client, FORKED)
    assert command.run("history", "sales").stdout.splitlines() == [
        "sales: Sales",
        "● 00000001  you    sales",
        r"● 00000002  agent  Here [b]they[/b] · are.\x1b[2J",
        "├─● 00000006  you    only 北京",
        "│ ● 00000007  error  The server stopped.  (unfinished)  ← current",
        "● 00000003  you    by week",
        "● 00000004  asks   Which date?",
        "● 00000005  you    paid  (unfinished)",
    ]


def test_a_thousand_turns_stay_in_one_column(command, client):
    kinds = ("assistant", "user")
    save(client, [(n, n - 1, kinds[n % 2], {"text": f"turn {n}"}) for n in range(1, 2001)])

    _, *lines = command.run("history", "sales").stdout.splitlines()

    assert [line[:10] for line in lines] == [f"● {n:08}" for n in range(1, 2001)]


@pytest.mark.parametrize(
    ("parent", "code", "saying"),
    [("0000", 2, "7 nodes begin with"), ("ffff", 1, "no node"), ("0", 2, "at least 4")],
)
def test_a_prefix_must_name_one_node(command, client, parent, code, saying):
    save(client, FORKED)
    done = command.run("ask", "hello", "--conversation", "sales", "--parent", parent)
    assert_fails(done, code, saying)


def test_a_conversation_is_renamed_listed_searched_and_deleted(command, client):
    graph = save(client, FORKED)

    assert command.run("history", graph.graph_id, "--rename", "[red]Q1").code == 0
    _, listed = command.run("history").stdout.splitlines()
    assert listed.startswith(graph.graph_id)
    assert listed.endswith("sales: [red]Q1")
    _, found = command.run("history", "--search", "WEEK").stdout.splitlines()
    assert found.split() == [graph.graph_id, "00000003", "you", "by", "week"]
    assert "7 nodes" in command.run("history", "sales", "--delete").stdout
    assert command.run("history", "--json").json == {"conversations": []}


def test_an_export_imports_whole_into_another_home(command, client):
    large = [(n, n - 1, "user", {"text": "x" * 900_000}) for n in range(8, 14)]
    save(client, FORKED + large)
    elsewhere = command.folder / "other-home"

    assert command.run("history", "sales", "--export", "sales.json").code == 0
    imported = command.run("history", "--import", "sales.json", "--json", home=elsewhere)

    assert imported.json["added_node_count"] == 13
    there = command.run("history", "sales", "--json", home=elsewhere).json
    assert there == command.run("history", "sales", "--json").json


VERSION_1 = {
    "format": "tallytree.conversation",
    "version": 1,
    "graph": {"graph_id": "c" * 32, "title": "Kept", "current_node_id": node_id(2)},
    "nodes": [
        {"node_id": node_id(1), "type": "user", "data_json": '{"text": "hello"}'},
        {"node_id": node_id(2), "type": "assistant", "data_json": '{"text": "Hello."}'},
    ],
    "edges": [{"source_node_id": node_id(1), "target_node_id": node_id(2)}],
}


def test_a_version_1_file_is_read(command):
    assert command.run("history", "--import", "-", stdin=json.dumps(VERSION_1)).code == 0
    assert "Hello.  ← current" in command.run("history", "c" * 32).stdout


@pytest.mark.parametrize(
    ("change", "saying"),
    [({"version": 2}, "not 2"), ({"format": "other"}, "--export"), ({"nodes": 5}, "damaged")],
)
def test_a_file_that_cannot_be_read_is_refused(command, change, saying):
    done = command.run("history", "--import", "-", stdin=json.dumps(VERSION_1 | change))
    assert_fails(done, 2, saying)


def test_a_forgotten_fact_and_its_deleted_conversation_leave_no_text_on_disk(alone):
    def files_with_it():
        files = (path for path in alone.home.rglob("*") if path.is_file())
        return [path.name for path in files if b"Zembla" in path.read_bytes()]

    (alone.folder / "sync.txt").write_text("Ann: We open in Zembla.")
    for message in ("my region is Zembla", "/meet sync.txt"):
        assert alone.run("ask", message, "--conversation", "private").code == 0
    assert alone.run("memory", "forget", "--all").code == 0
    assert sorted(files_with_it()) == ["graphstore.sqlite", "orchestrator.sqlite"]
    assert alone.run("history", "private", "--delete").code == 0
    assert files_with_it() == []
