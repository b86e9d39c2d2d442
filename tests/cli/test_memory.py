import json

FACT = "Our fiscal year starts in April"


def test_a_fact_is_added_found_and_forgotten_by_its_user_alone(command):
    memory_id = command.run("memory", "add", FACT).stdout.split()[-1]

    [found] = command.run("memory", "search", "fiscal year start", "--json").json["memories"]
    assert (found["id"], found["text"], found["metadata"]) == (memory_id, FACT, {})
    assert found["score"] > 0
    assert FACT in command.run("memory", "list").stdout
    assert command.run("memory", "forget", memory_id, user="someone else").code == 1

    assert command.run("memory", "forget", memory_id).stdout == "Forgot 1 memory.\n"
    assert command.run("memory", "list", "--json").json == {"memories": []}


def test_an_export_imports_whole_for_another_user(command, tmp_path):
    lines = [
        {"id": "D1:1", "text": "Ann: ship it?", "kind": "turn", "time": "2024-05-02T10:00"},
        {"id": "region", "text": "мой регион — север", "metadata": {"n": 9007199254740993}},
    ]
    (tmp_path / "in.jsonl").write_text("\r\n".join(map(json.dumps, lines)), encoding="utf-8-sig")
    assert command.run("memory", "import", "in.jsonl").code == 0
    assert command.run("memory", "edit", "region", "мой регион — юг").code == 0

    exported = command.run("memory", "export", "--with-history").stdout
    (tmp_path / "out.jsonl").write_text(exported, encoding="utf-8")
    other = {"user": f"{command.settings['user']}-2"}
    assert command.run("memory", "import", "out.jsonl", **other).code == 0
    assert command.run("memory", "export", "--with-history", **other).stdout == exported
    assert "север" in command.run("memory", "history", "region", **other).stdout

    (tmp_path / "queries.jsonl").write_text('{"id": 7, "query": "мой регион"}', encoding="utf-8")
    found = command.run("memory", "search", "--batch", "queries.jsonl", **other).json
    [best] = found["memories"]
    assert (found["id"], best["text"]) == (7, "мой регион — юг")
    assert best["metadata"] == lines[1]["metadata"]


def test_one_bad_line_is_named_and_nothing_is_imported(command, tmp_path):
    lines = [{"text": f"fact {n}"} for n in range(1500)] + [{"text": "late", "time": "soon"}]
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, lines)))
    done = command.run("memory", "import", "in.jsonl")
    assert (done.code, "Line 1501" in done.stderr) == (2, True)
    assert command.run("memory", "export").stdout == ""
