"""The values that a `select` filter can take."""

from tallytree.errors import InvalidArgument, ResourceExhausted
from tallytree.values import Cell
from tallytree_runtime.paging import Paged, Paging
from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.execution.rows import Rows, row_bytes
from tallytree_sqlgen.pages.filters.targets import Target
from tallytree_sqlgen.plans import model as m

_FURTHEST_START = 2**30


def rows_needed(paging: Paging) -> int:
    """A token holds a position, because databases differ in what they sort after a value."""
    return _start(paging) + paging.size + 1


def options_plan(target: Target, text: str) -> m.Plan:
    field = target.value_at(m.Field(column=target.column))
    return m.Plan(
        source=target.table,
        dimensions=(m.Dimension(name="value", of=field),),
        measures=(m.Measure(name="rows", of=m.Aggregate(function="count")),),
        where=m.Like(of=field, text=text) if text else None,
        order=(m.Order(by="value"),),
    )


def may_be_missing(target: Target, catalog: Catalog) -> bool:
    """An order without a customer has no city, though every customer may have one."""
    links = map(catalog.relationship, target.via)
    return any(
        catalog.table(link.table).column(c).has_nulls for link in links for c in link.columns
    )


def page_of_options(rows: Rows, paging: Paging, *, with_null: bool) -> Paged[Cell]:
    cells = [row[0] for row in rows.rows]
    if with_null and not rows.truncated and None not in cells:
        cells.append(None)
    numbered = list(enumerate(cells, start=1))[_start(paging) :]
    if rows.truncated and len(numbered) <= paging.size:
        if not numbered:
            raise ResourceExhausted(
                "TOO_MANY_OPTIONS",
                "The filter has more values than one query may return. Narrow them with `query`.",
            )
        # The server's row limit cut this page short, so its token must not say that it is the last.
        paging, numbered = Paging(len(numbered), paging.token), [*numbered, (0, None)]
    page = paging.cut(numbered, key=lambda item: item[:1], weight=lambda item: row_bytes(item[1:]))
    return Paged([cell for _, cell in page.items], page.next_token)


def _start(paging: Paging) -> int:
    [start] = paging.after(int) or (0,)
    if not 0 <= start <= _FURTHEST_START:
        raise InvalidArgument(
            "INVALID_PAGE_TOKEN", "page_token is not one that this list gave. Start without it."
        )
    return int(start)
