"""Gives each mention of a reading its role, by its kind and its neighbours."""

from collections.abc import Iterator

from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.planning.builtin.language import Language
from tallytree_sqlgen.planning.builtin.links.linking import Links
from tallytree_sqlgen.planning.builtin.mentions import Mention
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
    wording,
)
from tallytree_sqlgen.planning.builtin.phrase import Phrase
from tallytree_sqlgen.planning.builtin.query import Query
from tallytree_sqlgen.planning.builtin.readings import Reading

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
    side_by_side.compare_side_by_side,
    side_by_side.step_through_time,
    amounts.rank_groups_or_rows,
    counts.settle_counts,
    counts.merge_counts,
    amounts.settle_amounts,
    counts.count_rows,
    counts.drop_individuals,
    amounts.doubt_groups,
    amounts.require_an_amount,
    side_by_side.draw_over_time,
    ranking.show_figures_of_lists,
)


def interpret(
    reading: Reading, links: Links, catalog: Catalog, language: Language, has_page: bool
) -> Query:
    """What a reading asks for. Raises Misfit if a mention is left without a role."""
    phrase = Phrase(_with_stops(reading, links), catalog, language, has_page)
    for assign in PASSES:
        assign(phrase)
    return phrase.query


def _with_stops(reading: Reading, links: Links) -> Iterator[Mention]:
    last = None
    for mention in reading.mentions:
        if last and any(t.opens_sentence for t in links.tokens[last.end : mention.start + 1]):
            # Half a step back, so that it stands between its neighbours.
            yield Mention(mention.start - 0.5, mention.start, "", "stop")  # type: ignore[arg-type]
        yield mention
        last = mention
