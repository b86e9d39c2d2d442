"""Compares one user's ledger with what the services hold. Each check yields what is wrong."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator

from benchmarks.faults.holdings import ENDED, Holdings
from benchmarks.faults.ledger import Message
from tallytree.answers import Answer, Gatherer
from tallytree.graphstore.v1.graphstore_pb2 import Node
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb


def find_violations(sent: list[Message], held: Holdings) -> list[str]:
    checks = (_runs, _events, _messages, _trees, _facts, _pages, _rows)
    return [violation for check in checks for violation in check(sent, held)]


def _runs(sent: list[Message], held: Holdings) -> Iterator[str]:
    """A message that got no event may have started a run, but only one."""
    aliases = {graph.graph_id: graph.alias for graph in held.graphs}
    allowed = Counter((message.alias, message.text) for message in sent)
    for run in held.runs:
        allowed[key := (aliases.get(run.conversation_id, ""), run.text)] -= 1
        if allowed[key] < 0:
            yield f"run doubled: {key}"
        if run.state not in ENDED:
            yield f"run never ended: {run.run_id} is {pb.RunState.Name(run.state)}"
    for run_id in {m.run_id for m in sent if m.run_id} - {run.run_id for run in held.runs}:
        yield f"run lost: {run_id}"


def _events(sent: list[Message], held: Holdings) -> Iterator[str]:
    for run_id, events in held.events.items():
        kinds = [event.WhichOneof("kind") for event in events]
        endings = [n for n, kind in enumerate(kinds, 1) if kind in ("complete", "error")]
        if [event.sequence for event in events] != list(range(1, len(events) + 1)):
            yield f"events stored with a gap or a repeat: {run_id}"
        if kinds[:1] != ["context_snapshot"] or endings != [len(events)]:
            yield f"events lack their beginning or their one ending: {run_id}"
    for message in sent:
        stored = [(e.sequence, e.WhichOneof("kind")) for e in held.events.get(message.run_id, ())]
        if message.events != stored:
            yield f"events received are not those stored: {message.run_id}"


def _messages(sent: list[Message], held: Holdings) -> Iterator[str]:
    """A run's nodes are those that its events named, in one line under the right parent."""
    by_run: dict[str, list[Node]] = defaultdict(list)
    for node in (node for nodes in held.nodes.values() for node in nodes):
        by_run[json.loads(node.data_json)["run_id"]].append(node)
    for run_id in by_run.keys() - {run.run_id for run in held.runs}:
        yield f"message doubled: nodes of {run_id}, which is no run"
    for message in (message for message in sent if message.run_id):
        nodes = by_run[message.run_id]
        named, stored = Counter(message.node_ids), Counter(node.node_id for node in nodes)
        if named - stored:
            yield f"message lost: {list(named - stored)} of {message.run_id}"
        elif stored - named:
            yield f"message doubled: {list(stored - named)} of {message.run_id}"
        elif [node.parent_node_id for node in nodes] != [message.parent_id, *message.node_ids[:-1]]:
            yield f"message misplaced: {message.run_id}"
        elif json.loads(nodes[0].data_json)["text"] != message.text:
            yield f"message changed: {message.run_id}"


def _trees(sent: list[Message], held: Holdings) -> Iterator[str]:
    for graph in held.graphs:
        nodes, seen = held.nodes[graph.graph_id], {""}
        for node in nodes:
            if node.parent_node_id not in seen:
                yield f"tree broken: {node.node_id} has lost its parent"
            seen.add(node.node_id)
        if graph.node_count != len(nodes) or graph.current_node_id not in seen:
            yield f"tree broken: {graph.graph_id} has a wrong count or current node"
        parents = {node.parent_node_id for node in nodes}
        for leaf in (node for node in nodes if node.node_id not in parents):
            if leaf.type not in ("assistant", "error"):
                yield f"tree broken: {leaf.type} node {leaf.node_id} has no reply"


def _facts(sent: list[Message], held: Holdings) -> Iterator[str]:
    for fact in {message.fact for message in sent if message.promises_fact} - set(held.facts):
        yield f"fact lost: {fact}"
    for fact in Counter(held.facts) - Counter(message.fact for message in sent):
        yield f"fact doubled: {fact}"
    for fact in held.unfindable:
        yield f"fact not found by search: {fact}"


def _pages(sent: list[Message], held: Holdings) -> Iterator[str]:
    for page_id in {message.page_id for message in sent if message.page_id} - set(held.page_ids):
        yield f"page lost: {page_id}"
    announced = Counter(events[-1].complete.page_id for events in held.events.values() if events)
    others = Counter(held.page_ids) - announced
    # A run may fail after it has stored its page.
    if others.total() > sum(run.state == pb.RUN_STATE_FAILED for run in held.runs):
        yield f"page doubled: {list(others)}"


def _rows(sent: list[Message], held: Holdings) -> Iterator[str]:
    """Honouring `replace`, the events give each row once, however often a step ran."""
    for message in sent:
        if message.rows is not None and message.status == "answered":
            answer = _answer_in(held.events.get(message.run_id, []))
            rows = [row for result in answer.results for row in result.rows] if answer else []
            if sorted(rows) != sorted(message.rows):
                yield f"rows wrong: {rows} for {message.text!r} in {message.run_id}"


def _answer_in(events: list[pb.RunEvent]) -> Answer | None:
    gatherer = Gatherer()
    for event in events:
        gatherer.add(event)
    return gatherer.answer()
