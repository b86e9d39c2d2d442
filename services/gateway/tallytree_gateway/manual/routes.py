"""The API's reference: one page with no script, so that it works offline."""

import json
from pathlib import Path

from fastapi import APIRouter, Request
from fastapi.responses import FileResponse, HTMLResponse
from markupsafe import Markup, escape

from tallytree_gateway.manual import reference

router = APIRouter(include_in_schema=False)

_FOLDER = Path(__file__).parent


@router.get("/docs")
@router.get("/redoc")
def reference_page(request: Request) -> HTMLResponse:
    import jinja2

    templates = jinja2.Environment(loader=jinja2.FileSystemLoader(_FOLDER), autoescape=True)
    templates.filters |= {"prose": _prose, "as_json": lambda value: json.dumps(value, indent=2)}
    page = templates.get_template("page.html.jinja")
    return HTMLResponse(page.render(document=request.app.openapi(), reference=reference))


@router.get("/docs/style.css")
async def reference_style() -> FileResponse:
    return FileResponse(_FOLDER / "style.css")


def _prose(text: str) -> Markup:
    """Text in backticks is code."""
    return Markup().join(
        Markup("<code>{}</code>").format(part) if index % 2 else escape(part)
        for index, part in enumerate(text.split("`"))
    )
