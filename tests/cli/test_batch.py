import codecs
import json

from tallytree.memory.v1.memory_pb2 import ListMemoriesRequest


def line(**fields):
    return json.dumps(fields).encode()


def test_no_line_stops_the_rest(command, shop_file):
    lines = [
        codecs.BOM_UTF8 + line(id="first", data=str(shop_file), question="number of orders"),
        b"",
        b"{not json",
        b"[1, 2]",
        b'{"id": NaN, "question": "number of orders"}',
        b"\xff\xfe\xfd",
        line(id=1, data="gone.sqlite", question="number of orders"),
        line(id=2),
        line(id=3, question="number of orders", now="soon"),
        line(id=4, question="\ud800"),
        line(id=5, question="number of orders", before="not a list"),
        line(id=6, question="number of orders", data="a\0/b"),
        line(id="last\u2028", question="number of orders last month", now="2024-04-15"),
    ]
    (command.folder / "cases.jsonl").write_bytes(b"\r\n".join(lines))

    done = command.run("ask", "--batch", "cases.jsonl")

    first, *failed, last = done.json_lines
    assert (done.code, done.stderr) == (0, "")
    assert (first["id"], first["results"][0]["rows"]) == ("first", [[8]])
    assert (last["id"], last["results"][0]["rows"]) == ("last\u2028", [[4]])
    assert [answer["id"] for answer in failed] == [None] * 4 + [1, 2, 3, 4, 5, 6]
    assert {answer["status"] for answer in failed} == {"error"}
    assert "line 3" in failed[0]["reply"]
    assert "There is no file" in failed[4]["reply"]


def test_each_line_is_a_new_conversation_that_remembers_nothing(command, client):
    before = ["My favourite channel is retail.", "number of orders by channel"]
    lines = [line(id=1, before=before, question="top 2"), line(id=2, question=before[1])]

    done = command.run("ask", "--batch", "-", "--max-rows", 2, stdin=b"\n".join(lines))

    refined, separate = done.json_lines
    assert refined["results"][0]["rows"] == [["retail", 4], ["online", 3]]
    assert separate["results"][0]["truncated"]
    nodes = command.run("history", refined["conversation_id"], "--json").json["nodes"]
    assert [n["data"]["text"] for n in nodes if n["type"] == "user"] == [*before, "top 2"]
    assert not client.memory.ListMemories(ListMemoriesRequest()).memories
