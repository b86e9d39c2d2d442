"""Takes the words that say how to show a result, and those that may be passed over."""

from dataclasses import replace

from tallytree_sqlgen.planning.builtin.costs import Cost
from tallytree_sqlgen.planning.builtin.mentions import COLUMNS, NOUNS, Mention, Misfit, Target
from tallytree_sqlgen.planning.builtin.phrase import Phrase
from tallytree_sqlgen.planning.builtin.routes import distance

_THINGS = (*NOUNS, "value", "text", "number", "grain", "comparison", "superlative", "rows")


def take_charts(phrase: Phrase) -> None:
    query = phrase.query
    for word in phrase.each("chart"):
        query.cues.add("chart")
        if word.meaning != "any":
            query.chart = word.meaning
        # "With a bar chart", "using a pie".
        lead = phrase.before(word, "preposition", "group:by", "verb", "group:split")
        phrase.take(word, lead if lead and word.start - lead.end < 2 else None)
        if link := phrase.after(word, "preposition:of", "preposition:to"):
            phrase.take(link if link.start == word.end else None)


def take_cues(phrase: Phrase) -> None:
    for word in phrase.each("refine", "list", "spread", "how_much", "details"):
        phrase.query.cues.add(word.kind)
        phrase.take(word)
    # "My orders by month" is about all orders. "Revenue in my region" is not about all regions.
    for word in phrase.each("mine"):
        if phrase.before(word, "preposition", "group", *NOUNS):
            raise Misfit(
                f'Without a language model I can\'t tell what "{word.text}" covers. Name it.'
            )
        phrase.take(word)
    for word in phrase.each("all"):
        nouns = list(phrase.each(*NOUNS))
        if (
            phrase.has_page
            and len(nouns) == 1
            and len(phrase.mentions) == 2
            and "list" not in phrase.query.cues
        ):
            phrase.query.dropped += nouns  # "All countries".
            phrase.take(*nouns)
        elif (marker := phrase.before(word, "group:by")) and phrase.after(word, "table"):
            phrase.change(marker, kind="preposition", meaning="plain")  # "Across all shops".
        elif phrase.before(word, "comparison", "than"):
            continue  # "Older than any of them".
        phrase.take(word)


def join_comparisons(phrase: Phrase) -> None:
    """ "A higher price than" is "a price higher than"."""
    for word in phrase.each("degree"):
        than = phrase.after(word, "than", past=(*NOUNS, "aggregate", "preposition:of"))
        if than is None:
            raise Misfit(word=word)
        phrase.take(word)
        phrase.change(than, kind="comparison", meaning=word.meaning)


def take_ways(phrase: Phrase) -> None:
    """ "From" and "arriving" say which of two links leads to what follows them."""
    for word in phrase.each("way", "preposition:from", "preposition:to"):
        for thing in phrase.later(
            word, "value", *NOUNS, until=("stop", "way", "preposition:from", "preposition:to")
        ):
            phrase.change(thing, way=word.meaning)
    verbs = list(phrase.each("way"))
    if len({verb.meaning for verb in verbs}) == 1:
        phrase.query.way = verbs[0].meaning
    for verb in verbs:
        if not any(_has_ways(phrase, m) for m in phrase.mentions if m.table):
            raise Misfit(word=verb)
        phrase.change(verb, kind="preposition", meaning="plain")


def _has_ways(phrase: Phrase, mention: Mention) -> bool:
    words = {
        w
        for c in phrase.catalog.table(mention.table).columns
        for w in phrase.language.words_of(c.name)
    }
    return any(known & words for known in phrase.language.directions.values())


def pass_over_words(phrase: Phrase) -> None:
    """A verb may only join two things, and a vague noun may only lean on a real one."""
    for word in phrase.each("vague"):
        beside = (*COLUMNS, "value", "grain")
        left, right = (
            phrase.before(word, *beside),
            phrase.after(word, *beside, past=("preposition:of",)),
        )
        if not (right or (left and left.end == word.start)):
            raise Misfit(word=word)
        phrase.pass_over(word)
        if right and not left:
            phrase.take(phrase.after(word, "preposition:of"))
    for word in phrase.each("member"):
        left = phrase.before(word, "table")
        if not left or left.end != word.start:
            raise Misfit(word=word)
        phrase.pass_over(word)
    for word in phrase.each("verb", "guess"):
        if not _joins(phrase, word):
            raise Misfit(word=word)
        phrase.query.passed_over.append(word)
        # "Made by Acme" names no group.
        by = phrase.after(word, "group:by")
        if by and not phrase.after(by, *COLUMNS, "grain", "distinct"):
            phrase.take(by)
        phrase.change(word, kind="verb")


def _joins(phrase: Phrase, verb: Mention) -> bool:
    left = phrase.earlier(verb, *_THINGS, "aggregate", until=("stop",))
    right = phrase.later(verb, *_THINGS, "period", "group", until=("stop",))
    if not phrase.language.is_participle(verb.text.lower().split()[0]):
        # In "number of orders" and "for books" the word is a noun.
        nominal = (
            "aggregate",
            "group",
            "preposition:of",
            "preposition:plain",
            "preposition:from",
            "superlative",
        )
        if phrase.before(verb, *nominal) or (
            verb.plural and not left and not phrase.before(verb, "preposition:having")
        ):
            return False
    if verb.kind == "verb":
        is_amid = (
            len({m.target.place for m in left if m.is_noun or (m.kind == "value" and left[0] is m)})
            > 1
        )
        # "Which orders were not paid" turns on its verb.
        is_denied = phrase.before(verb, "not", past=("is",)) and not right
        is_adjective = not left and phrase.after(verb, "table")
        return bool(right or is_amid or phrase.first("period")) and not (is_denied or is_adjective)
    nouns = [m for m in left if m.is_noun]
    if not nouns:
        return False
    if not right:
        return len({noun.table for noun in nouns}) > 1 and not phrase.before(verb, "not")
    other = next((m for m in right if m.kind != "group"), right[0])
    is_elsewhere = bool(other.table) and other.table != nouns[0].table
    return is_elsewhere or other.kind in ("value", "comparison", "superlative", "number")


def join_names(phrase: Phrase) -> None:
    """ "Customer city" and "city of the customer" both mean the customer's own column."""
    _read_keys_at_home(phrase)
    for table in phrase.each("table"):
        head = phrase.after(table, "table", "attribute")
        if (
            head
            and head.start == table.end
            and head.table != table.table
            and head.cost < Cost.NO_MODIFIER + 0.1 * (head.kind == "table")
            and not table.plural
            and not table.target.via
            and not phrase.before(table, "group:each", "value")
        ):
            # In "customer orders" the customer only says which orders are meant.
            phrase.query.passed_over.append(table)
            phrase.query.cost += Cost.NO_ENDING * distance(phrase.catalog, table.table, head.table)
            phrase.take(table)
            continue
        right = phrase.after(table, *COLUMNS, "metric")
        if (
            head
            and head.start == table.end
            and head.table != table.table
            and phrase.before(table, "aggregate:count")
        ):
            phrase.query.cost += Cost.STRAY * (not table.plural)
        if right and right.start == table.end and right.table == table.table:
            right = _lend_role(phrase, table, right)
            # In "orders shipped in May" the orders are still the subject.
            is_verb = phrase.language.is_participle(right.text.lower().split()[0])
            if (is_verb or right.kind == "time") and (
                table.plural or phrase.before(table, "aggregate:count")
            ):
                continue
            if (value := phrase.after(right, "value")) and value.same_as(right) and is_verb:
                continue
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
    _drop_repeats(phrase)


def _read_keys_at_home(phrase: Phrase) -> None:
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


def _lend_role(phrase: Phrase, table: Mention, thing: Mention) -> Mention:
    if table.target.via and thing.table == table.table:
        words = (
            thing.target.words if thing.kind == "value" else table.target.words + thing.target.words
        )
        return phrase.change(thing, target=replace(thing.target, via=table.target.via, words=words))
    return phrase.change(thing, is_owned=thing.table == table.table)


def _drop_repeats(phrase: Phrase) -> None:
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
            elif not phrase.language.is_participle(other.text.split()[0]):
                phrase.query.cost += (
                    Cost.STRAY
                )  # Probably one name, of something that is not there.
