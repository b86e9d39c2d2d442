import os
import pty
import re
from contextlib import suppress

ASK = ("ask", "number of orders by channel", "--review")
EDIT = 'edit {"args": {"sql": "SELECT COUNT(*) * 7 AS n FROM payments"}}'


def test_without_a_terminal_review_exits_3_and_goes_on_in_the_conversation(command):
    plan = command.run(*ASK, "--json")
    here = ("ask", "--conversation", plan.json["conversation_id"])
    sql = command.run(*here, "approve")
    done = command.run(*here, "approve", "--json", "--html", "page.html")

    assert (plan.code, plan.json["status"], plan.json["results"]) == (3, "asked", [])
    assert (sql.code, "SELECT" in sql.stdout) == (3, True)
    assert (done.code, len(done.json["results"][0]["rows"])) == (0, 3)
    assert (command.folder / "page.html").exists()


def test_at_a_terminal_review_prompts_until_the_answer_is_usable(command):
    ours, theirs = pty.openpty()
    process = command.start(*ASK, stdin=theirs, stdout=theirs, stderr=theirs)
    os.close(theirs)
    screen = b""
    try:
        for prompt, typed in (("plan> ", "aprove"), ("plan> ", "approve"), ("sql> ", EDIT)):
            start = len(screen)
            while prompt.encode() not in screen[start:]:
                screen += os.read(ours, 4096)
            os.write(ours, f"{typed}\n".encode())
        with suppress(OSError):
            while chunk := os.read(ours, 4096):
                screen += chunk
        assert process.wait() == 0
    finally:
        process.kill()
        os.close(ours)

    assert b"does not answer the approval" in screen
    assert re.search(rb"(?<!\w)42\b|m42\b", screen)


def test_chat_rejects_approves_and_edits_and_history_draws_it(command):
    lines = [
        ASK[1],
        "reject only retail",
        "approve",
        'edit {"args": {"sql": "DROP TABLE t"}}',
        EDIT,
    ]

    done = command.run("chat", "--review", stdin="\n".join(lines))

    assert (done.code, done.stderr.count("Error: ")) == (0, 1)
    assert re.search(r"^ *42$", done.stdout, re.MULTILINE)
    assert re.search(r"Saved as page [0-9a-f]{8}", done.stdout)
    tree = command.run("history", done.stderr.split()[-1]).stdout
    assert re.findall(r"\((?:plan|sql) (\w+)\)", tree) == [
        *("approval", "rejected", "approval", "approved", "approval", "edited")
    ]
