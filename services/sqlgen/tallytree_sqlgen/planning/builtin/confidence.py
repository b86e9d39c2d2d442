"""Estimates how likely the best plan is to be right, from the signs that it may not be.

The weights are fitted by benchmarks/planner/fit.py. A doubtful plan is offered as a question.
"""

import json
import math
from functools import cache
from pathlib import Path
from typing import Any

from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.planning.builtin.candidates import Search
from tallytree_sqlgen.planning.builtin.routes import fans_out
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import between, conjuncts, walk

# A request this short, with every word linked as written, leaves nothing to get wrong.
_FEW_WORDS = 6
WEIGHTS = Path(__file__).with_name("confidence.json")


def is_confident(search: Search) -> bool:
    best = search.found[0][0]
    mentions = best.reading.mentions
    is_literal = not best.query.cost and not any(mention.cost for mention in mentions)
    if is_literal and len(mentions) <= _FEW_WORDS and best.reading.cost <= search.least_cost:
        return True
    # A rendering from another language has doubts of its own.
    bar = "translated_threshold" if search.request.is_translated else "threshold"
    return confidence(search) >= float(_model()[bar])


def confidence(search: Search) -> float:
    model = _model()
    doubt = sum(model["weights"][name] * amount for name, amount in signs(search).items())
    return 1 / (1 + math.exp(min(doubt - model["bias"], 50)))


def signs(search: Search) -> dict[str, float]:
    """Each is small or zero for a short request that was read word for word."""
    best, component = search.found[0]
    plan, query, mentions = best.plan, best.query, best.reading.mentions
    catalog = search.request.catalog
    aggregates = [node for node in walk(plan) if isinstance(node, m.Aggregate)]
    groups = [node for d in plan.dimensions for node in walk(d) if isinstance(node, m.Field)]
    outputs: list[m.Dimension | m.Measure] = [*plan.dimensions, *plan.details, *plan.measures]
    shown = [output for output in outputs if not output.hidden]
    unmarked = [noun for noun in query.columns if not noun.marker and not noun.grain]
    hops = {node.relationship for node in walk(plan) if isinstance(node, m.Hop)}
    words = {word for mention in mentions for word in mention.text.lower().split()}
    is_charted = "chart" in query.cues or "axis" in query.cues
    return {
        "loose_links": sum(mention.cost for mention in mentions if mention.table),
        "loose_company": sum(max(mention.misfit, 0) for mention in mentions if mention.table),
        "loose_roles": query.cost,
        "likelier_reading_failed": max(best.reading.cost - search.least_cost, 0),
        "words_passed_over": len(query.passed_over),
        "verbs_guessed": sum(mention.kind == "guess" for mention in mentions),
        "names_passed_over": sum(word.is_noun for word in query.passed_over),
        "joins": max(len(hops) - len(plan.measures[1:]) - 1, 0),
        "groups_overlap": any(
            _may_repeat(between(a.root, field.path), catalog)
            for a in aggregates
            for field in groups
        ),
        "table_only_required": any(isinstance(test, m.Exists) for test in conjuncts(plan.where)),
        "groups_not_marked": max(len(plan.dimensions) - 1, 0) * bool(unmarked and aggregates),
        "too_wide_for_chart": is_charted and len(shown) > 2 and bool(unmarked or plan.measures[1:]),
        "too_narrow_for_chart": is_charted and len(shown) < 2 and query.chart != "histogram",
        "chart_does_not_fit": bool(best.chart) and best.chart != component.chart,
        "distinct_not_asked": any(a.function == "count_distinct" for a in aggregates)
        and not words & {"distinct", "different", "unique"},
        "counts_unnamed_rows": any(noun.kind == "rows" for noun in query.measures)
        and len(catalog.tables) > 1,
        "rows_repeat_names": any(
            isinstance(d.of, m.Field) and bool(d.of.path) for d in plan.details[:1]
        ),
        "things_named": sum(bool(mention.table) for mention in mentions) / 2,
    }


def _may_repeat(path: m.Path, catalog: Catalog) -> bool:
    """One row may reach a group several times, so counting rows and counting visits differ."""
    tables = (catalog.relationship(h.relationship).table for h in path if fans_out(catalog, (h,)))
    return any(len(catalog.table(name).primary_key) != 2 for name in tables)


@cache
def _model() -> Any:
    return json.loads(WEIGHTS.read_text(encoding="utf-8"))
