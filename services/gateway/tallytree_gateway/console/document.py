"""The console's files, and its one document at each of its addresses."""

from pathlib import Path

from fastapi import APIRouter
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

PATHS = (
    "/",
    "/c/{conversation_id}",
    "/pages",
    "/pages/{page_id}",
    "/memories",
    "/sources",
    "/chains",
    "/chains/{name}",
)
_FOLDER = Path(__file__).parent / "static"

router = APIRouter()
static_files = StaticFiles(directory=_FOLDER, check_dir=False)


async def open_console() -> FileResponse:
    return FileResponse(_FOLDER / "index.html")


for path in PATHS:
    router.add_api_route(path, open_console, methods=["GET", "HEAD"])
