"""A summary that needs no model: the lines that say most, in their own order."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from tallytree_orchestrator.language.intent import topic_of
from tallytree_orchestrator.language.words import has, words_of
from tallytree_runtime.model.messages import estimate_tokens

_TIME_AND_SPEAKER = re.compile(r"(\[[\d:]+\] )?([^:：]{1,60}[:：] ?)?")
_WITH_A_FIGURE = 1.3
_WITH_A_DECISION = 1.8


def extract(lines: Sequence[str], tokens: int) -> list[str]:
    """Favours words that recur without being everywhere, figures and decisions."""
    lines = list(dict.fromkeys(clipped(line, max(tokens // 3, 1)) for line in lines))
    said = [_TIME_AND_SPEAKER.sub("", line, count=1) for line in lines]
    topics = list(map(topic_of, said))
    counts = Counter(stem for topic in topics for stem in topic)
    weights = {s: math.log(1 + n) * math.log(1 + len(lines) / n) for s, n in counts.items()}

    def score(index: int) -> float:
        topic, text = topics[index], said[index]
        value = sum(weights[stem] for stem in sorted(topic)) / math.sqrt(len(topic) + 4)
        value *= _WITH_A_FIGURE if re.search(r"\d", text) else 1
        return value * (_WITH_A_DECISION if has(words_of(text), "deciding") else 1)

    chosen: dict[frozenset[str], int] = {}
    for index in sorted(range(len(lines)), key=score, reverse=True):
        size, topic = estimate_tokens(lines[index]) + 2, frozenset(topics[index])
        if size <= tokens and topic not in chosen and (topic or not chosen):
            chosen[topic] = index
            tokens -= size
    return [lines[index] for index in sorted(chosen.values())]


def clipped(text: str, tokens: int) -> str:
    kept = text
    while kept and (size := estimate_tokens(kept)) > tokens:
        kept = kept[: len(kept) * tokens // (size + 1)]
    return text if kept == text else f"{kept[:-2].rstrip()}…"
