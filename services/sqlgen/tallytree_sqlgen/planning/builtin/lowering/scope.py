"""A plan's source table, and the choice of a way from it to everything else."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import TypeVar

from tallytree_sqlgen.catalog.model import Catalog, Column
from tallytree_sqlgen.planning.builtin.costs import Cost
from tallytree_sqlgen.planning.builtin.language import Language
from tallytree_sqlgen.planning.builtin.mentions import Mention, Misfit
from tallytree_sqlgen.planning.builtin.routes import Route, routes_to
from tallytree_sqlgen.planning.builtin.schema import holds_numbers
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import is_to_one

T = TypeVar("T")

_MOST_BRANCHES = 8


@dataclass
class Choices:
    """The picks made where the data leaves several ways open, such as two dates or two joins."""

    script: tuple[int, ...] = ()
    # How many options there were at each pick.
    widths: list[int] = field(default_factory=list)
    # Names each pick beside its rivals, for when the user has to choose.
    places: list[str] = field(default_factory=list)
    made: dict[tuple[str, ...], int] = field(default_factory=dict)

    def pick(self, options: Sequence[tuple[T, str]]) -> T:
        names = tuple(name for _, name in options)
        if len(options) > 1 and names not in self.made:
            step = len(self.widths)
            self.made[names] = self.script[step] if step < len(self.script) else 0
            self.widths.append(len(options))
            self.places.append(names[self.made[names]])
        return options[self.made.get(names, 0)][0]


def every_way(build: Callable[[Choices], T], misfits: list[Misfit]) -> Iterator[tuple[T, Choices]]:
    """Runs `build` once for each combination of picks that it meets."""
    scripts: list[tuple[int, ...]] = [()]
    for script in scripts:
        choices = Choices(script)
        try:
            yield build(choices), choices
        except Misfit as misfit:
            misfits.append(misfit)
        for step in range(len(script), len(choices.widths)):
            taken = (*script, *[0] * (step - len(script)))
            scripts += [(*taken, n) for n in range(1, choices.widths[step])]
        del scripts[_MOST_BRANCHES:]


@dataclass(frozen=True)
class Scope:
    catalog: Catalog
    language: Language
    today: date
    choices: Choices
    # The tables and roles that the request mentions. A way through them is the likelier one.
    named: frozenset[str]
    way: str = ""
    source: str = ""
    # The date that the request or its page is about, where one is named.
    time: Mention | None = None

    def at(self, source: str) -> "Scope":
        return replace(self, source=source)

    def routes(self, noun: Mention) -> list[Route]:
        """The best ways to a noun's table: several if they are equally good."""
        priced = [
            (self._price(r, noun), r) for r in routes_to(self.catalog, self.source, noun.target)
        ]
        if not priced:
            return []
        least, best = min(priced, key=lambda pair: pair[0])
        is_open = not (noun.way or self.way)
        return [
            route
            for cost, route in priced
            if cost < least + Cost.LEAD or (is_open and self._is_rival(route, best))
        ]

    def route(self, noun: Mention) -> Route:
        routes = self.routes(noun)
        if not routes:
            raise Misfit(f'"{noun.text}" is not connected to {self.source} in this data.')
        return self.choices.pick([(route, self._name(route, routes)) for route in routes])

    def path(self, noun: Mention) -> m.Path:
        return self.route(noun).path

    def field(self, noun: Mention, as_number: bool = False) -> m.Field:
        path, name = self.path(noun), noun.target.column
        if name is None:
            raise Misfit(word=noun)
        column = self.catalog.table(noun.table).column(name)
        return self.shortened(
            m.Field(path=path, column=name, as_number=as_number and holds_numbers(column))
        )

    def shortened(self, field: m.Field) -> m.Field:
        """A key is read from the column that refers to it, which saves the join."""
        if field.path and not field.path[-1].reverse:
            link = self.catalog.relationship(field.path[-1].relationship)
            if link.target_columns == (field.column,):
                return m.Field(path=field.path[:-1], column=link.columns[0])
        return field

    def column(self, field: m.Field) -> Column:
        return self.catalog.destination(self.source, field.path).column(field.column)

    def _is_rival(self, longer: Route, best: Route) -> bool:
        """A line has its supplier's nation and its customer's. Being nearer makes neither meant."""
        own = set(best.tables) - set(longer.tables)
        hops = {hop.relationship for hop in best.path if hop not in longer.path}
        return bool(own) and is_to_one(best.path + longer.path) and not (own | hops) & self.named

    def _price(self, route: Route, noun: Mention) -> float:
        if not route.path:
            return -Cost.SIDEWAYS
        cost = route.cost + Cost.NAMED_STEP * 2 * sum(
            table in self.named for table in route.tables[1:-1]
        )
        way = noun.way or self.way
        for hop in route.path:
            cost += Cost.NAMED_STEP * (hop.relationship in self.named)
            words = set(
                self.language.words_of(self.catalog.relationship(hop.relationship).columns[0])
            )
            cost -= Cost.WRONG_WAY * bool(way and self.language.directions[way] & words)
        return cost

    def _name(self, route: Route, rivals: list[Route]) -> str:
        own = (hop for hop in route.path if not all(hop in rival.path for rival in rivals))
        links = [self.catalog.relationship(hop.relationship) for hop in own]
        said = self.language.words_of
        return "by " + ", ".join(
            " ".join((*said(link.table), *said(link.columns[0]))) for link in links
        )
