"""Which of a request's measures a word such as "share" or "growth" is about."""

from collections.abc import Sequence
from itertools import pairwise

from tallytree_sqlgen.planning.builtin.lowering import outputs
from tallytree_sqlgen.planning.builtin.lowering.scope import Scope
from tallytree_sqlgen.planning.builtin.mentions import Mention
from tallytree_sqlgen.plans import model as m


def covered_by(
    words: Sequence[Mention], nouns: Sequence[Mention], plan: m.Plan, scope: Scope
) -> list[list[m.Measure]]:
    """Each set of the plan's measures that may be meant, the widest first."""
    wanted = (
        [outputs.measure(noun, scope).of for noun in option] for option in _options(words, nouns)
    )
    return [[measure for measure in plan.measures if measure.of in option] for option in wanted]


def _options(words: Sequence[Mention], nouns: Sequence[Mention]) -> list[Sequence[Mention]]:
    if len(words) > 1:
        return [[min(nouns, key=lambda noun: _gap(noun, word)) for word in words]]
    word = words[0]
    if own := [noun for noun in nouns if noun.end == word.start]:
        # "Revenue share and orders" is clear, and "orders and revenue share" is not.
        earlier = [noun for noun in nouns if noun.start < word.start]
        return [own] if earlier == own else [earlier, own]
    later = [noun for noun in nouns if noun.start > word.start]
    # In "share of revenue and number of orders" the second has a word of its own.
    is_open = any(second.start - first.end > 1 for first, second in pairwise(later))
    return [later, later[:1]] if is_open else [later or nouns]


def _gap(first: Mention, second: Mention) -> int:
    return max(first.start - second.end, second.start - first.end)
