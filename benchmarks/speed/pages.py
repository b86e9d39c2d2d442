"""Makes a page from words and runs it, as a client would."""

from collections.abc import Mapping
from datetime import date

from tallytree import AsyncClient
from tallytree.page_runs import PageRun, read_run
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb


async def build_page(client: AsyncClient, words: str) -> pb.Page:
    planned = await client.sqlgen.Plan(pb.PlanRequest(text=words))
    if not planned.HasField("proposal"):
        raise RuntimeError(f"{words!r} gave no page: {planned}")
    order = pb.BuildPageRequest(proposal=planned.proposal, request_text=words)
    return (await client.sqlgen.BuildPage(order)).page


async def run_page(
    client: AsyncClient, page: pb.Page, values: Mapping[str, pb.FilterValue] | None = None
) -> list[pb.QueryPageResponse]:
    request = pb.QueryPageRequest(page_id=page.page_id, values=values)
    return [response async for response in client.sqlgen.QueryPage(request)]


def date_range(first: date, last: date) -> dict[str, pb.FilterValue]:
    days = pb.DateRange(start_date=str(first), end_date=str(last))
    return {"date_range": pb.FilterValue(date_range=days)}


def read_page(page: pb.Page, responses: list[pb.QueryPageResponse]) -> PageRun:
    return read_run(page, {}, responses)
