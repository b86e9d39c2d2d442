"""Says how a request was read: briefly in every reply, and in full for `ask --explain`."""

from collections.abc import Iterator

from tallytree_sqlgen.planning.builtin.candidates import Candidate, Search
from tallytree_sqlgen.planning.builtin.mentions import PASSABLE, Mention

_UNSAID = ("comma", "is", "and", "preposition")
_MOST_PLANS = 5


def owned_up(candidate: Candidate) -> Iterator[str]:
    """Whatever the plan took for granted."""
    for mention in candidate.reading.mentions:
        if mention.taken_for:
            yield f'Took "{mention.text}" as "{mention.taken_for}".'
    yield from dict.fromkeys(candidate.query.notes)
    if passed := dict.fromkeys(f'"{word.text}"' for word in candidate.query.passed_over):
        yield f"Passed over {' and '.join(passed)}."


def explain(search: Search) -> tuple[str, ...]:
    if search.found:
        mentions = list(search.found[0][0].reading.mentions)
    else:
        # With no plan, show the likeliest meaning of each stretch of words.
        mentions = []
        for mention in sorted(
            search.links.mentions, key=lambda m: (m.start, -m.end, m.cost + m.misfit)
        ):
            if not mentions or mention.start >= mentions[-1].end:
                mentions.append(mention)
    lines = [f'"{m.text}": {_meaning(m)}' for m in mentions if m.kind not in (*_UNSAID, "filler")]
    lines += [f'"{phrase}": not understood' for phrase in search.links.unknown_phrases()]
    plans = search.found[:_MOST_PLANS]
    for n, (candidate, component) in enumerate(plans):
        extra = candidate.cost - plans[0][0].cost
        lines.append(f"{'Runner-up' if n else 'Best plan'}, cost +{extra:.2f}: {component.reading}")
    reasons = (x.hint or (x.word and f'no role for "{x.word.text}".') for x in search.misfits)
    hints = dict.fromkeys(filter(None, reasons))
    return (*lines, *(f"Ruled out: {hint}" for hint in list(hints)[:_MOST_PLANS]))


def _meaning(mention: Mention) -> str:
    if mention.kind in PASSABLE:
        return "passed over"
    if mention.table:
        kind = {"table": "table", "metric": "metric", "value": "value"}.get(mention.kind, "column")
        return f"{kind} {mention.target}" + (f" (cost {mention.cost:.2f})" if mention.cost else "")
    return f"{mention.kind.replace('_', ' ')} {mention.meaning or ''}".strip()
