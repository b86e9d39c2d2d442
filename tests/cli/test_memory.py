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
