"""A live page's view, and its downloads. Each runs the page anew with the viewer's values."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated

from fastapi import APIRouter, Query, Response
from fastapi.responses import JSONResponse

from tallytree.page_runs import MOST_ROWS
from tallytree.render.apart import run_apart
from tallytree.render.html import render_html
from tallytree.render.picture import render_png
from tallytree.render.spreadsheet import render_csv
from tallytree_gateway.console.page_running import run_page
from tallytree_gateway.console.page_state import PageState
from tallytree_gateway.console.page_views import live_view
from tallytree_gateway.dependencies import Caller

router = APIRouter(prefix="/console/api/pages/{page_id}")

# A picture takes a process, so many downloads at once wait their turn.
_FILE_MAKERS = ThreadPoolExecutor(2, "page-files")


@router.post("/view")
async def view(page_id: str, state: PageState, caller: Caller) -> Response:
    live = await run_page(caller, page_id, state)
    return await asyncio.to_thread(lambda: JSONResponse(live_view(live, state)))


@router.post("/html")
async def page_as_html(page_id: str, state: PageState, caller: Caller) -> Response:
    run = (await run_page(caller, page_id, state)).run
    return await _file(
        "text/html", lambda: render_html(run.page, run.results, run.unapplied).encode()
    )


@router.post("/png")
async def page_as_png(
    page_id: str, state: PageState, caller: Caller, component: str = ""
) -> Response:
    run = (await run_page(caller, page_id, state, only=component)).run
    return await _file(
        "image/png", lambda: run_apart(render_png, run.page, run.results, run.unapplied)
    )


@router.post("/csv")
async def component_as_csv(
    page_id: str, state: PageState, caller: Caller, component: Annotated[str, Query(min_length=1)]
) -> Response:
    live = await run_page(caller, page_id, state, only=component, max_rows=MOST_ROWS)
    [result] = live.run.results
    response = await _file("text/csv", lambda: render_csv(result))
    # The file itself has nowhere to say that the server's cap cut it.
    if result.truncated:
        response.headers["X-Tallytree-Cut-At"] = str(len(result.rows))
    return response


async def _file(media_type: str, render: Callable[[], bytes]) -> Response:
    headers = {"Content-Disposition": "attachment", "Cache-Control": "no-store"}
    content = await asyncio.get_running_loop().run_in_executor(_FILE_MAKERS, render)
    return Response(content, media_type=media_type, headers=headers)
