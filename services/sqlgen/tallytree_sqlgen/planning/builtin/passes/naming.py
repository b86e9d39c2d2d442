"""Joins the words that together name one thing."""

from dataclasses import replace

from tallytree_sqlgen.planning.builtin.costs import Cost
from tallytree_sqlgen.planning.builtin.mentions import COLUMNS, NOUNS, Mention, Misfit, Target
from tallytree_sqlgen.planning.builtin.phrase import Phrase
from tallytree_sqlgen.planning.builtin.routes import distance


def read_keys_at_home(phrase: Phrase) -> None:
    """Beside the customers, "customer id" is their own key, whichever table it was found in."""
    named = {table.table for table in phrase.each("table") if not table.target.via}
    for noun in phrase.each("attribute"):
        for table in named - {noun.table}:
            links = phrase.catalog.links_between(noun.table, table)
            if len(links) == 1 and links[0].columns == (noun.target.column,):
                phrase.change(
                    noun,
                    target=replace(noun.target, table=table, column=links[0].target_columns[0]),
                )
                break


def refuse_states(phrase: Phrase) -> None:
    """In "paid orders" the first word picks some orders. It is no table and no sum."""
    for noun in phrase.each("table", "amount"):
        head, word = phrase.after(noun, "table"), noun.text.lower()
        is_past = phrase.language.is_participle(word) and not word.endswith("ing")
        # A name that matches as written, such as a column called speed, is a noun.
        if head and head.start == noun.end and is_past and noun.cost >= Cost.STEM:
            raise Misfit(word=noun)


def drop_modifiers(phrase: Phrase) -> None:
    """In "customer orders" the customer only says which orders are meant."""
    for table in phrase.each("table"):
        head = phrase.after(table, "table", "attribute")
        if not head or head.start != table.end or head.table == table.table or table.plural:
            continue
        is_firm = head.cost < Cost.NO_MODIFIER + 0.1 * (head.kind == "table")
        if is_firm and not table.target.via and not phrase.before(table, "group:each", "value"):
            phrase.query.cost += Cost.NO_ENDING * distance(phrase.catalog, table.table, head.table)
            phrase.pass_over(table)
        elif phrase.before(table, "aggregate:count"):
            phrase.query.cost += Cost.STRAY


def join_names(phrase: Phrase) -> None:
    """ "Customer city" and "city of the customer" both mean the customer's own column."""
    for table in phrase.each("table"):
        right = phrase.after(table, *COLUMNS, "metric")
        if right and right.start == table.end and right.table == table.table:
            if not _is_subject_of(phrase, table, _lend_role(phrase, table, right)):
                phrase.query.context.append(table)
                phrase.take(table)
            continue
        modifiers = ("value", "distinct", "superlative", "number", "rank")
        link = phrase.before(
            table, "preposition:of", "preposition:plain", "group:each", past=modifiers
        )
        owned = link and phrase.before(link, *COLUMNS)
        if link and owned and (link.kind != "group" or link.text.lower().startswith("of")):
            phrase.change(table, is_owner=True)
            if owned.table == table.table:
                for column in phrase.earlier(
                    link, *COLUMNS, until=("table", "stop", "preposition")
                ):
                    _lend_role(phrase, table, column)


def _is_subject_of(phrase: Phrase, table: Mention, column: Mention) -> bool:
    """In "orders shipped in May" and "products cost over 5" the column is a verb."""
    is_participle = phrase.language.is_participle(column.text.lower().split()[0])
    is_counted = phrase.before(table, "aggregate:count")
    if is_participle or column.kind == "time":
        return bool(table.plural or is_counted or (is_participle and phrase.after(column, "value")))
    return table.plural and bool(phrase.after(column, "comparison", "number"))


def lend_roles(phrase: Phrase) -> None:
    """What follows a role such as "manager" describes the row that plays it."""
    for role in (m for m in phrase.each("table") if m.target.via):
        value = phrase.after(role, "value")
        if (
            value
            and value.table == role.table
            and not phrase.earlier(role, *NOUNS)
            and phrase.before(role, "preposition:having")
        ):
            # "Who reports to Ada" asks for the rows that refer to her.
            holder = phrase.catalog.relationship(role.target.via or "").table
            phrase.change(role, target=Target(holder, phrase.language.words_of(holder)))
        for thing in phrase.later(
            role,
            "value",
            *COLUMNS,
            until=("table", "stop", "and", "comma", "group", "preposition:of"),
        ):
            _lend_role(phrase, role, thing)


def _lend_role(phrase: Phrase, table: Mention, thing: Mention) -> Mention:
    if table.target.via and thing.table == table.table:
        words = (
            thing.target.words if thing.kind == "value" else table.target.words + thing.target.words
        )
        return phrase.change(thing, target=replace(thing.target, via=table.target.via, words=words))
    return phrase.change(thing, is_owned=thing.table == table.table)


def drop_repeats(phrase: Phrase) -> None:
    """Two words side by side for one thing, as in "country of origin", name it once."""
    for noun in phrase.each(*NOUNS):
        other = phrase.after(noun, *NOUNS, past=("preposition:of",))
        if other and other.same_as(noun) and other.kind == noun.kind:
            phrase.take(other, *phrase.between(noun, other))
        elif (
            other and other.start == noun.end and noun.kind == other.kind in ("attribute", "amount")
        ):
            if noun.table == other.table and min(noun.cost, other.cost) >= Cost.NO_ENDING:
                phrase.pass_over(other)  # "Cell phone" is not the cell and the phone.
            elif not (other.cost and phrase.language.is_participle(other.text.split()[0])):
                # Probably one name, of something that is not there.
                phrase.query.cost += Cost.STRAY
