"""The console's own routes. They are no part of the HTTP API, and may change with any release."""

from fastapi import APIRouter

from tallytree_gateway.console import document, pages, renderer

router = APIRouter(include_in_schema=False)
router.include_router(document.router)
router.include_router(renderer.router)
router.include_router(pages.router)
