"""Saved pages over the shop, made from plans so that no planner has a say."""

import json

from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tests.support.shop import SCHEMA

ROW_LIMIT = 1200
MARKUP = "<script>alert(1)</script>"
# The two accounts would be one number in JavaScript. A null and "(none)" have one label.
SCRIPT = f"""{SCHEMA}
CREATE TABLE transfers (id INTEGER PRIMARY KEY, account_code INTEGER, note TEXT, amount INTEGER);
INSERT INTO transfers VALUES
    (1, 9007199254740992, NULL, 1), (2, 9007199254740993, '(none)', 20),
    (3, 9007199254740993, '{MARKUP}', 300), (4, 9007199254740992, '=1+1', 4000);
CREATE TABLE readings (id INTEGER PRIMARY KEY);
INSERT INTO readings
    WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i <= {ROW_LIMIT})
    SELECT i FROM n;
"""


def field(column, *relationships):
    path = [{"relationship": name} for name in relationships]
    return {"kind": "field", "column": column, "path": path}


def by(column, *relationships, name=None, **more):
    return {"name": name or column, "of": field(column, *relationships), **more}


def sum_of(column):
    return {"name": column, "of": {"kind": "aggregate", "function": "sum", "of": field(column)}}


def part(title, chart, source="orders", **plan):
    return pb.Component(title=title, chart=chart, plan_json=json.dumps({"source": source, **plan}))


def between(first, last):
    period = {"kind": "dates", "first": first, "last": last}
    return {"kind": "period", "field": {"column": "ordered_at"}, "period": period}


async def save(caller, title, *components, source=""):
    proposal = pb.Proposal(title=title, language="en", components=components)
    built = await caller.sqlgen.BuildPage(pb.BuildPageRequest(source=source, proposal=proposal))
    return built.page.page_id


TOTAL = sum_of("total")
MONTH, CHANNEL = by("ordered_at", name="month", grain="month"), by("channel")
CITY = by("city", "orders(customer_id)->customers")
COUNT = {"name": "orders", "of": {"kind": "aggregate", "function": "count"}}

EVERY_TYPE = [
    part("Total", "kpi", measures=[TOTAL]),
    part("Channels", "bar", dimensions=[CHANNEL], measures=[TOTAL]),
    part("Months", "line", dimensions=[MONTH], measures=[TOTAL]),
    part("Cities", "pie", dimensions=[CITY], measures=[TOTAL]),
    part("Count", "area", dimensions=[MONTH], measures=[COUNT]),
    part("Shipping", "scatter", dimensions=[by("status")], measures=[TOTAL, sum_of("shipping")]),
    part("Sizes", "histogram", dimensions=[by("total", bin_width=100)], measures=[COUNT]),
    part("Mix", "heatmap", dimensions=[CHANNEL, MONTH], measures=[TOTAL]),
    part("Statuses", "table", dimensions=[by("status")], measures=[TOTAL]),
]
TRANSFERS = [
    part("Amount", "kpi", "transfers", measures=[sum_of("amount")]),
    part(
        "Accounts", "bar", "transfers", dimensions=[by("account_code")], measures=[sum_of("amount")]
    ),
    part("Notes", "bar", "transfers", dimensions=[by("note")], measures=[sum_of("amount")]),
]
READINGS = part("Readings", "table", "readings", details=[by("id")])
