"""Short ways to call the service, and the plans that its tests share."""

from tallytree.common.v1.common_pb2 import Clock
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree.values import from_row
from tallytree_sqlgen.plans import model as m

ORDERED_AT = m.Field(column="ordered_at")
CHANNEL = m.Dimension(name="channel", of=m.Field(column="channel"))


def total(name="total", where=None):
    amount = m.Aggregate(function="sum", of=m.Field(column="total"), where=where)
    return m.Measure(name=name, of=amount)


def orders(**parts):
    return m.Plan(**{"source": "orders", "measures": (total(),)} | parts)


def between(first, last, field=ORDERED_AT):
    return m.During(field=field, period=m.Dates(first=first, last=last))


def component(query, **fields):
    if isinstance(query, str):
        return pb.Component(sql=query, **fields)
    return pb.Component(plan_json=query.model_dump_json(), **fields)


def dates(start="", end=""):
    return {"date_range": pb.FilterValue(date_range=pb.DateRange(start_date=start, end_date=end))}


def rows_of(parts):
    return [from_row(row) for part in parts for row in part.result.rows]


async def add(stub, location, **fields):
    return (await stub.AddSource(pb.AddSourceRequest(location=str(location), **fields))).source


async def refresh(stub, source, **fields):
    request = pb.RefreshSourceRequest(source=source, **fields)
    return [update async for update in stub.RefreshSource(request)][-1].source


async def source_names(stub):
    return [source.name for source in (await stub.ListSources(pb.ListSourcesRequest())).sources]


async def preview(stub, query, **fields):
    request = pb.PreviewRequest(component=component(query, component_id="c1"), **fields)
    return [part async for part in stub.Preview(request)]


async def build(stub, *queries, now="", **fields):
    proposal = pb.Proposal(title="Sales", components=map(component, queries))
    request = pb.BuildPageRequest(**{"proposal": proposal, "clock": Clock(now=now)} | fields)
    return (await stub.BuildPage(request)).page


async def page_ids(stub):
    return [page.page_id for page in (await stub.ListPages(pb.ListPagesRequest())).pages]


async def query_page(stub, page, now="", **fields):
    request = pb.QueryPageRequest(page_id=page.page_id, clock=Clock(now=now), **fields)
    return [part async for part in stub.QueryPage(request)]


async def upload(stub, file_name, content, **header):
    header = {"file_name": file_name, "size_bytes": len(content)} | header
    chunks = (content[start : start + 2**19] for start in range(0, len(content), 2**19))
    parts = [{"header": header}, *({"chunk": chunk} for chunk in chunks)]
    return (await stub.UploadSource(pb.UploadSourceRequest(**part) for part in parts)).source
