"""Holds twelve dialogs with a running Tallytree as a new user, then checks what it remembers.

uv run tallytree up &
uv run python examples/memory/dialogs.py [--server HOST:PORT] [--facts facts.json]
"""

import argparse
import json
import sys
import uuid
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

import yaml

from tallytree import Client, paginate
from tallytree.memory.v1 import memory_pb2

GREETINGS = {"en": "Hello!", "ru": "Привет!", "zh": "你好！"}
LAST_QUESTION, LAST_ANSWER = "Какое моё любимое блюдо?", "карбонара"
LEAST_FACTS, LEAST_RECALL = 50, 0.75

Topic = dict[str, Any]


@dataclass(frozen=True)
class Report:
    user: str
    facts: list[dict[str, str]]
    # Questions about earlier dialogs whose reply lacked the answer.
    missed_references: list[str]
    recall_at_1: dict[str, float]
    last_reply: str

    @property
    def passed(self) -> bool:
        return (
            len(self.facts) >= LEAST_FACTS
            and not self.missed_references
            and min(self.recall_at_1.values()) >= LEAST_RECALL
            and LAST_ANSWER in self.last_reply
        )


def dialog(topic: Topic, topics: list[Topic]) -> Iterator[tuple[str, str]]:
    """Each message, and a word that its reply must hold."""
    yield GREETINGS[topic["language"]], ""
    for fact, _, _ in topic["facts"]:
        yield fact, ""
    for earlier in topic.get("refers_to", ()):
        question, answer = topics[earlier]["asked_later"]
        yield question, answer


def run(server: str) -> Report:
    topics = yaml.safe_load(Path(__file__).with_name("topics.yaml").read_text(encoding="utf-8"))
    user, missed = f"example-{uuid.uuid4().hex[:8]}", []
    with Client(server, user=user) as client:
        for topic in topics:
            for message, expected in dialog(topic, topics):
                if expected not in client.ask(message, conversation_alias=topic["topic"]).reply:
                    missed.append(message)

        hits = defaultdict(list)
        for topic in topics:
            for _, question, answer in topic["facts"]:
                search = memory_pb2.SearchMemoriesRequest(query=question, top_k=1)
                best = client.memory.SearchMemories(search).matches
                hits[topic["language"]].append(any(answer in match.memory.text for match in best))

        pages = paginate(client.memory.ListMemories, memory_pb2.ListMemoriesRequest())
        facts = [
            {"id": memory.memory_id, "text": memory.text, "conversation_id": memory.source_graph_id}
            for page in pages
            for memory in page.memories
        ]
        recall = {language: fmean(found) for language, found in hits.items()}
        return Report(user, facts, missed, recall, client.ask(LAST_QUESTION).reply)


def main() -> int:
    parser = argparse.ArgumentParser(description="Check what twelve dialogs leave in memory.")
    parser.add_argument("--server", default="localhost:50051")
    parser.add_argument("--facts", type=Path, default=Path("facts.json"))
    arguments = parser.parse_args()
    report = run(arguments.server)
    arguments.facts.write_text(json.dumps(report.facts, ensure_ascii=False, indent=1), "utf-8")
    print(f"{len(report.facts)} facts of {report.user}, written to {arguments.facts}")
    print(f"References to earlier dialogs that were missed: {report.missed_references or 'none'}")
    for language, recall in report.recall_at_1.items():
        print(f"Recall@1 in {language}: {recall:.2f}")
    print(f"> {LAST_QUESTION}\n{report.last_reply}")
    return 0 if report.passed else 1


if __name__ == "__main__":
    sys.exit(main())
