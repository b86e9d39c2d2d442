"""The application: its routes, inside its guards."""

from importlib.metadata import version
from typing import Any

from fastapi import FastAPI
from fastapi.middleware import Middleware
from fastapi.middleware.cors import CORSMiddleware

from tallytree_gateway.backends import Backends
from tallytree_gateway.console import routes as console
from tallytree_gateway.console.document import static_files
from tallytree_gateway.errors import Failure, answer_errors
from tallytree_gateway.guards.body_limit import BodyLimit
from tallytree_gateway.guards.envelope import Envelope
from tallytree_gateway.guards.gate import Gate
from tallytree_gateway.guards.hang_ups import HangUps
from tallytree_gateway.guards.origins import OriginCheck
from tallytree_gateway.guards.refusals import Refusals
from tallytree_gateway.guards.reporting import Reporting
from tallytree_gateway.manual import routes as manual
from tallytree_gateway.routes import chat, files, generation, login, pages, probes, rpc, session
from tallytree_gateway.sign_in.cookies import uses_https
from tallytree_gateway.sign_in.setup import SignIn
from tallytree_runtime.settings import Settings
from tallytree_runtime.telemetry.observer import Observer

_ROUTES = (generation, chat, pages, files, rpc, session, login, probes, manual, console)
_DESCRIPTION = """Describe a statistics page in words, and get its SQL, a preview and the page.

With sign-in on, send an API key or an OIDC token as `Authorization: Bearer`. With it off, the
user is the one that the body or the header `X-Tallytree-User` names, or else the default one."""
_FAILURES: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Failure, "description": "Refused. A malformed request gets 422."},
    "5XX": {"model": Failure, "description": "Failed. After 503, try again."},
}


def create_app(
    settings: Settings, backends: Backends, sign_in: SignIn, observer: Observer
) -> FastAPI:
    app = FastAPI(
        title="Tallytree HTTP API",
        version=version("tallytree"),
        description=_DESCRIPTION,
        responses=_FAILURES,
        generate_unique_id_function=lambda route: route.name,
        separate_input_output_schemas=False,
        # FastAPI's own pages load their scripts from another site.
        docs_url=None,
        redoc_url=None,
        # It would build the other address from a scheme that a proxy has changed.
        redirect_slashes=False,
        # FastAPI's own would hold exceptions and queries, which quote users' text and codes.
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
        middleware=_guards(settings, backends, sign_in, observer),
    )
    app.state.settings, app.state.backends, app.state.sign_in = settings, backends, sign_in
    answer_errors(app)
    for module in _ROUTES:
        app.include_router(module.router)
    app.mount("/static", static_files)
    return app


def _guards(
    settings: Settings, backends: Backends, sign_in: SignIn, observer: Observer
) -> list[Middleware]:
    """From the outside in."""
    return [
        Middleware(Envelope, https=uses_https(settings)),
        Middleware(Reporting, observer),
        Middleware(
            CORSMiddleware,
            allow_origins=settings.http_origins,
            allow_methods=("GET", "POST"),
            allow_headers=("*",),
            expose_headers=("Content-Disposition", "Retry-After", "X-Request-Id"),
        ),
        Middleware(Refusals),
        Middleware(OriginCheck, settings),
        Middleware(BodyLimit),
        Middleware(Gate, settings, backends, sign_in),
        Middleware(HangUps),
    ]
