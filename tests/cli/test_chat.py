import re

import pytest

from tests.cli.checks import assert_fails
from tests.client import ambiguity
from tests.support.shop import make_database


def messages_of(command):
    [conversation] = command.run("history", "--json").json["conversations"]
    nodes = command.run("history", conversation["id"], "--json").json["nodes"]
    return [node["data"]["text"] for node in nodes if node["type"] == "user"]


def test_a_chat_is_one_conversation_that_outlives_errors(command):
    typed = b"number of orders by channel\n\n" + b"x" * 9000 + b"\ncaf\xe9\ntop 1"

    done = command.run("chat", stdin=typed)

    assert done.code == 0
    assert done.stderr.count("Error: ") == 2
    assert len(re.findall(r"^retail +4$", done.stdout, re.MULTILINE)) == 2
    assert len(re.findall(r"^online +3$", done.stdout, re.MULTILINE)) == 1
    assert messages_of(command) == ["number of orders by channel", "top 1"]


@pytest.mark.parametrize("word", ["exit", "quit", "q", ":q"])
def test_these_words_leave(command, word):
    done = command.run("chat", stdin=f"{word}\nnumber of orders\n")
    assert (done.code, done.stdout) == (0, f"> {word}\n")


def test_a_question_is_answered_by_number(command):
    make_database(command.folder / "trips.sqlite", ambiguity.SCHEMA)

    done = command.run("chat", "--data", "trips.sqlite", stdin=f"{ambiguity.QUESTION}\n2\n")

    first, second = re.findall(r"^ *\d\. (.*)$", done.stdout, re.MULTILINE)
    busiest = "Oslo" if ambiguity.number_of_origin([first, second]) == "2" else "Cork"
    assert re.search(rf"^{busiest} +3$", done.stdout, re.MULTILINE)


def test_an_unknown_conversation_fails_before_the_first_prompt(command):
    done = command.run("chat", "--conversation", "0" * 32, stdin="hello\n")
    assert_fails(done, 1, "no conversation")
    assert not done.stdout
