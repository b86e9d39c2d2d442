"""Gives each mention of a reading its role, by its kind and its neighbours."""

from itertools import pairwise

from tallytree_sqlgen.planning.builtin.language import Language
from tallytree_sqlgen.planning.builtin.links.linking import Links
from tallytree_sqlgen.planning.builtin.passes import (
    aggregates,
    amounts,
    comparisons,
    counts,
    derived,
    grouping,
    leftovers,
    logic,
    naming,
    ranking,
    settling,
    side_by_side,
    sorting,
    values,
    versus,
    wording,
)
from tallytree_sqlgen.planning.builtin.phrase import Phrase
from tallytree_sqlgen.planning.builtin.query import Query
from tallytree_sqlgen.planning.builtin.readings import Reading
from tallytree_sqlgen.planning.outcomes import Request

PASSES = (
    wording.take_charts,
    wording.take_cues,
    wording.join_comparisons,
    wording.take_ways,
    wording.pass_over_words,
    naming.read_keys_at_home,
    naming.refuse_states,
    naming.drop_modifiers,
    naming.join_names,
    naming.lend_roles,
    naming.drop_repeats,
    settling.take_dates_asked_for,
    versus.read_links_as_versus,
    versus.supply_the_present,
    derived.take_changes,
    derived.find_share_verb,
    values.take_likes,
    values.take_values,
    values.take_periods,
    values.take_blanks,
    aggregates.take_aggregates,
    derived.take_shares,
    derived.take_ratios,
    sorting.take_sorting,
    sorting.take_axes,
    comparisons.take_comparisons,
    values.take_flags,
    logic.take_drops,
    logic.take_negations,
    logic.take_alternatives,
    logic.take_both,
    values.require_one_period,
    ranking.take_extremes,
    ranking.take_ranking,
    aggregates.take_loose_aggregates,
    versus.take_versus,
    grouping.take_groups,
    grouping.take_grains,
    settling.require_every_role,
    settling.require_one_question,
    settling.count_listed_tables,
    leftovers.pass_over_participles,
    leftovers.pass_over_owners,
    leftovers.doubt_strays,
    settling.settle_nouns,
    # From here on the passes work on the query, and supply what the request leaves unsaid.
    side_by_side.join_rivals,
    side_by_side.compare_side_by_side,
    side_by_side.step_through_time,
    amounts.rank_groups_or_rows,
    counts.settle_counts,
    counts.merge_counts,
    amounts.settle_amounts,
    counts.count_rows,
    counts.average_per_event,
    counts.drop_individuals,
    amounts.doubt_groups,
    amounts.require_an_amount,
    side_by_side.draw_over_time,
    versus.require_two_figures,
    ranking.show_figures_of_lists,
)


def interpret(reading: Reading, links: Links, request: Request, language: Language) -> Query:
    """What a reading asks for. Raises Misfit if a mention is left without a role."""
    has_page, today = bool(request.previous), request.now.date()
    phrase = Phrase(reading.mentions, request.catalog, language, has_page, today)
    for last, mention in pairwise(reading.mentions):
        if any(token.opens_sentence for token in links.tokens[last.end : mention.start + 1]):
            phrase.insert_before(mention, "stop")
    for assign in PASSES:
        assign(phrase)
    return phrase.query
