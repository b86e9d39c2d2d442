"""A click on a chart's group filters the page, and a saved condition can be lifted."""

import json

from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree.values import to_value
from tallytree_sqlgen.plans import model as m
from tests.sqlgen.service.calls import CHANNEL, between, build, orders, query_page, rows_of

LIFTED = pb.FilterValue(unrestricted={})


def chosen(cell):
    return pb.FilterValue(select=pb.Selection(values=[to_value(cell)]))


def is_channel(name):
    return m.Compare(left=CHANNEL.of, operator="=", right=m.Constant(value=name))


def clicked(page):
    layout = json.loads(page.page_json)
    filter_id = layout["components"][0]["dimensions"][0]["filter"]
    return next(entry for entry in layout["filters"] if entry["id"] == filter_id)


async def test_a_bin_has_a_width_and_no_click(ann):
    size = m.Dimension(name="size", of=m.Field(column="id"), bin_width=2.5)
    page = await build(ann, orders(dimensions=(size,)))
    [dimension] = json.loads(page.page_json)["components"][0]["dimensions"]
    assert (dimension["binWidth"], "filter" in dimension) == (2.5, False)


async def test_a_name_of_two_columns_filters_the_rest(ann):
    path = (m.Hop(relationship="orders(customer_id)->customers"),)
    name = m.Concat(parts=tuple(m.Field(path=path, column=c) for c in ("first_name", "last_name")))
    page = await build(ann, orders(dimensions=(m.Dimension(name="customer", of=name),)), orders())
    assert (clicked(page)["id"], clicked(page)["hidden"]) == ("customer", True)
    parts = await query_page(ann, page, values={"customer": chosen("Ben O'Neil")})
    assert rows_of(parts) == [("Ben O'Neil", 100), (100,)]
    request = pb.ListFilterOptionsRequest(page_id=page.page_id, filter_id="customer", query="a re")
    assert [value.text for value in (await ann.ListFilterOptions(request)).values] == ["Dana Reed"]


async def test_a_component_that_cannot_take_the_click_says_so(ann):
    either = m.AnyOf(of=(is_channel("wholesale"), m.IsNull(of=m.Field(column="shipping"))))
    page = await build(ann, orders(dimensions=(CHANNEL,)), orders(), orders(where=either))
    assert (clicked(page)["hidden"], clicked(page)["components"]) == (True, ["c1", "c2"])
    parts = await query_page(ann, page, values={"channel": chosen("online")})
    assert rows_of(parts) == [("online", 290), (290,), (330,)]
    assert parts[2].unapplied_filter_ids == ["channel"]


async def test_a_group_is_followed_through_a_step(ann):
    step = m.Step(name="sums", plan=orders(dimensions=(CHANNEL,)))
    way = m.Dimension(name="way", of=CHANNEL.of)
    page = await build(ann, orders(source="sums", steps=(step,), dimensions=(way,)))
    assert clicked(page)["id"] == "channel"


async def test_saved_conditions_are_lifted(ann):
    where = m.All(of=(is_channel("retail"), between("2024-03-01", "2024-03-31")))
    page = await build(ann, orders(where=where), "SELECT count(*) FROM tags")
    for lifted, total in (
        (["channel"], 270),
        (["date_range"], 165),
        (["channel", "date_range"], 765),
    ):
        parts = await query_page(ann, page, values=dict.fromkeys(lifted, LIFTED))
        assert rows_of(parts) == [(total,), (3,)]
        assert parts[0].HasField("date_range") == ("date_range" not in lifted)
