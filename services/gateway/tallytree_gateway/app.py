"""The application: its routes, inside its guards."""

import importlib
from importlib.metadata import version

from fastapi import FastAPI

from tallytree_gateway.backends import Backends
from tallytree_gateway.errors import answer_errors
from tallytree_gateway.guards.envelope import Envelope
from tallytree_gateway.routes import console, rpc, session
from tallytree_runtime.settings import Settings


def create_app(settings: Settings, backends: Backends) -> FastAPI:
    app = FastAPI(title="Tallytree", version=version("tallytree"), docs_url=None, redoc_url=None)
    app.state.settings, app.state.backends = settings, backends
    answer_errors(app)
    for routes in (rpc, session, console):
        app.include_router(routes.router)
    if (console._FOLDER.parent / "routes.py").exists():
        app.include_router(importlib.import_module("tallytree_gateway.console.routes").router)
    app.mount("/static", console.static_files)
    app.add_middleware(Envelope, https=False)
    return app
