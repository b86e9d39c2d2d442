import os
import re
import signal

import pytest

from tests.client import ambiguity
from tests.support.processes import finish
from tests.support.scripted_model import Reply, ScriptedModel, Stall
from tests.support.shop import make_database, reference_rows

BY_CHANNEL = "SELECT channel, COUNT(*) FROM orders GROUP BY 1"


def rows_of(answer):
    return sorted(map(tuple, answer["results"][0]["rows"]))


def test_the_main_job_needs_no_set_up(alone, chinook):
    data = os.path.relpath(chinook, alone.folder)
    done = alone.run("ask", "revenue by country, top 5", "--data", data, "--html", "page.html")

    assert done.code == 0, done.stderr
    rows = re.findall(r"^(\w[\w ]*?) {2,}(\d+\.\d\d)$", done.stdout, re.MULTILINE)
    assert rows[0] == ("USA", "523.06")
    assert len(rows) == 5
    assert "SELECT" in done.stdout
    assert done.stderr
    assert all(line.startswith("· ") for line in done.stderr.splitlines())
    page = (alone.folder / "page.html").read_text()
    assert "<svg" in page
    assert "USA" in page


def test_json_is_the_whole_output_and_its_sql_runs_as_shown(command, shop_file):
    done = command.run("ask", "number of orders by channel", "--json")

    answer = done.json
    assert (done.code, answer["status"]) == (0, "answered")
    assert rows_of(answer) == sorted(reference_rows(shop_file, BY_CHANNEL))
    [result] = answer["results"]
    assert sorted(reference_rows(shop_file, result["sql"])) == rows_of(answer)
    assert answer["page"]["dataSources"]["d1"]["sql"] == result["artifact_id"]
    assert answer["page_id"] == answer["page"]["pageId"]


def test_json_is_utf8_whatever_the_locale(command):
    ascii_only = {"LC_ALL": "C", "PYTHONIOENCODING": "ascii", "PYTHONUTF8": "0"}
    done = command.run("ask", "number of customers by city", "--json", env=ascii_only)
    assert '"北京"' in done.stdout

    assert command.run("ask", "number of customers by city", env=ascii_only).code == 0


def test_now_and_max_rows_reach_the_query(command):
    last_month = command.run("ask", "number of orders last month", "--now", "2024-04-15", "--json")
    assert rows_of(last_month.json) == [(4,)]

    capped = command.run("ask", "number of orders by channel", "--max-rows", 2)
    assert "more than the 2 rows fetched" in capped.stdout


def test_the_printed_ids_continue_and_branch_the_conversation(command):
    first = command.run("ask", "number of orders by channel")
    flags = re.search(r"Continue with: (.*)", first.stdout)[1].split()

    replies = [command.run("ask", text, *flags, "--json").json for text in ("top 1", "top 2")]

    assert [len(rows_of(reply)) for reply in replies] == [1, 2]
    nodes = command.run("history", flags[1], "--json").json["nodes"]
    assert sum(node["parent_id"].startswith(flags[3]) for node in nodes) == 2


def test_a_question_exits_with_3_and_is_answered_by_number(command):
    make_database(command.folder / "trips.sqlite", ambiguity.SCHEMA)
    in_conversation = ("--conversation", "my trips", "--json")

    asked = command.run("ask", ambiguity.QUESTION, "--data", "trips.sqlite", *in_conversation)
    assert (asked.code, asked.json["status"], asked.json["page"]) == (3, "asked", None)

    number = ambiguity.number_of_origin(asked.json["questions"][0]["options"])
    answered = command.run("ask", number, *in_conversation)
    assert dict(rows_of(answered.json)) == ambiguity.BY_ORIGIN


def test_data_is_never_read_as_markup_or_escapes(command):
    make_database(
        command.folder / "notes.sqlite",
        "CREATE TABLE notes (id INTEGER PRIMARY KEY, topic TEXT);"
        "INSERT INTO notes (topic) VALUES ('[bold]a[/x] :smile:'), (char(27) || '[2Jb'),"
        " (char(27) || '[2Jb');",
    )
    done = command.run("ask", "number of notes by topic", "--data", "notes.sqlite")

    assert "[bold]a[/x] :smile:" in done.stdout
    assert r"\x1b[2Jb" in done.stdout
    assert "\x1b" not in done.stdout + done.stderr


def test_ctrl_c_cancels_the_run_and_its_model_call(alone):
    stall = Stall()
    with ScriptedModel(Reply("Once upon ", stall, "a time.")) as model:
        process = alone.start("ask", "tell me a story", "--json", settings=model.settings)
        reached = stall.is_reached.wait(120)
        process.send_signal(signal.SIGINT)
        done = finish(process)
        assert reached
        assert model.has_disconnect.wait(60)

    assert (done.code, done.json["problem"]["reason"]) == (130, "RUN_CANCELLED")
    assert "Traceback" not in done.stderr
    assert "(cancelled)" in alone.run("history", done.json["conversation_id"]).stdout


def test_a_streamed_reply_is_printed_once(alone):
    with ScriptedModel("Once [b]upon a \x1b[2Jtime.") as model:
        done = alone.run("ask", "tell me a story", **model.settings)

    assert done.stdout.splitlines()[0] == r"Once [b]upon a \x1b[2Jtime."
    assert done.stdout.count("Once") == 1


def test_commands_without_a_server_share_one_home(alone, shop_file):
    arguments = ("ask", "number of orders by channel", "--data", shop_file, "--json")
    processes = [alone.start(*arguments) for _ in range(3)]

    answers = [finish(process).json for process in processes]

    assert [answer["status"] for answer in answers] == ["answered"] * 3, answers
    assert len(alone.run("history", "--json").json["conversations"]) == 3


def test_the_demo_downloads_nothing_and_runs_again(alone):
    no_model = {"HF_HOME": str(alone.folder / "models"), "HF_HUB_OFFLINE": "1"}
    first = alone.run("demo", env=no_model | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert first.code == 0
    assert "sentence_transformers" not in first.stderr
    assert "<svg" in (alone.folder / "tallytree-demo.html").read_text()

    again = alone.run("demo", "--html", "again.html", env=no_model)
    assert again.code == 0, again.stderr
    assert (alone.folder / "again.html").exists()

    suggestion = re.search(r'tallytree ask "(.*)" --data demo', again.stdout)[1]
    assert alone.run("ask", suggestion, "--data", "demo", env=no_model).code == 0


@pytest.mark.parametrize("arguments", [["--help"], ["ask", "number of orders"], ["memory", "list"]])
def test_a_client_loads_no_service(command, arguments):
    done = command.run(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"})

    loaded = set(re.findall(r"^import time:.*\| +(\w+)", done.stderr, re.MULTILINE))
    assert done.code == 0
    assert {name for name in loaded if name.startswith("tallytree")} == {
        "tallytree",
        "tallytree_cli",
        "tallytree_runtime",
    }
    assert not loaded & {"torch", "langgraph", "sqlalchemy", "sqlglot"}


def test_the_page_is_written_even_if_nobody_reads_the_output(command):
    reader, writer = os.pipe()
    os.close(reader)
    process = command.start("ask", "orders by channel", "--html", "page.html", stdout=writer)
    os.close(writer)

    finish(process)
    assert "<svg" in (command.folder / "page.html").read_text()
