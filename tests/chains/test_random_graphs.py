"""Seeded random graphs, checked against the rules as the manual states them."""

from itertools import combinations
from random import Random

import pytest

from tallytree.chains import Chain
from tallytree_orchestrator.chains.format.definition import Definition
from tallytree_orchestrator.chains.schedule import Schedule


def random_chain(random):
    ids = [f"n{number}" for number in range(random.randint(2, 12))]
    chain = Chain("random").add_node(ids[0], "start")
    pairs = {(random.choice(ids[:place]), id_) for place, id_ in enumerate(ids) if place}
    pairs |= {pair for pair in combinations(ids, 2) if random.random() < 0.2}
    for id_ in ids[1:]:
        chain.add_node(
            id_,
            "code",
            code=f"import time\ntime.sleep({random.choice([0, 0, 0.003, 0.02])})",
            is_async=random.random() < 0.4,
            join=random.choice(["all", "all", "any"]),
            when=random.choice([None] * 6 + ["True", "False"]),
        )
    for source, target in random.sample(sorted(pairs), len(pairs)):
        chain.add_edge(source, target, random.choice([None] * 4 + ["True", "False"]))
    return chain


def check(chain, history):
    """`history` has ("start" | "end" | "skip", id), in order."""
    at = {happening: time for time, happening in enumerate(history)}
    assert len(at) == len(history), "something happened twice"
    runs = {"n0"}
    for node in chain.nodes[1:]:
        id_, incoming = node["id"], [edge for edge in chain.edges if edge["to"] == node["id"]]
        fired = [e["from"] for e in incoming if e["from"] in runs and e.get("when") != "False"]
        if not fired or node["when"] == "False":
            assert {what for what, which in history if which == id_} == {"skip"}
            continue
        runs.add(id_)
        assert {what for what, which in history if which == id_} == {"start", "end"}
        assert min(at["end", source] for source in fired) < at["start", id_]
        if node["join"] == "all":
            for edge in incoming:
                settled = at["end" if edge["from"] in runs else "skip", edge["from"]]
                assert settled < at["start", id_]
    in_turn = {node["id"] for node in chain.nodes if not node.get("async")} & runs
    turns = [what for what, id_ in history if id_ in in_turn]
    assert turns == ["start", "end"] * len(in_turn)


def check_nothing_waits_idly(chain, history):
    """A ready node that has not started is not async, and another such node is running."""
    seen = set(history)
    settled = {id_ for what, id_ in history if what != "start"}
    running = [n for n in chain.nodes if ("start", n["id"]) in seen and n["id"] not in settled]
    for node in chain.nodes[1:]:
        incoming = [edge for edge in chain.edges if edge["to"] == node["id"]]
        has_fired = any(("end", e["from"]) in seen and e.get("when") != "False" for e in incoming)
        may_go = node["join"] == "any" or all(edge["from"] in settled for edge in incoming)
        if has_fired and may_go and node["when"] != "False" and ("start", node["id"]) not in seen:
            assert not node.get("async")
            assert any(not other.get("async") for other in running)


def test_the_schedule_keeps_the_rules_whichever_node_ends_first():
    for seed in range(1000):
        random = Random(seed)
        chain = random_chain(random)
        schedule = Schedule(Definition.of(vars(chain)))
        history, running = [], []
        while True:
            while schedule.undecided:
                schedule.decide(schedule.undecided.when.code == "True")
            while schedule.moves:
                id_, starts = schedule.moves.popleft()
                history.append(("start" if starts else "skip", id_))
                running += [id_] * starts
            check_nothing_waits_idly(chain, history)
            if not running:
                break
            history.append(("end", running.pop(random.randrange(len(running)))))
            schedule.finish(history[-1][1])
        check(chain, history)


@pytest.mark.parametrize("seed", range(20))
async def test_a_runs_events_keep_the_rules(chains, seed):
    chain, history = random_chain(Random(seed)), []
    async with chains.stream(text=chain.text) as stream:
        async for event in stream:
            if event.HasField("node_started"):
                history.append(("start", event.node_started.node))
            elif event.HasField("node_ended"):
                ended = event.node_ended
                history.append(("end" if ended.output_json else "skip", ended.node))
        assert (await stream.answer()).status == "answered"
    check(chain, history)
