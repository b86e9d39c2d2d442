"""Liveness and readiness."""

import asyncio
from typing import Any, Literal

from fastapi import APIRouter, Request, Response
from grpc_health.v1 import health_pb2, health_pb2_grpc

from tallytree.errors import TallytreeError
from tallytree_gateway.backends import DESCRIPTORS, Backends
from tallytree_gateway.shapes.common import Shape

router = APIRouter(tags=["Probes"])

_CHECK_SECONDS = 2


class Health(Shape):
    status: Literal["ok"] = "ok"
    service: Literal["tallytree"] = "tallytree"


class Readiness(Shape):
    status: Literal["ok", "degraded", "unavailable"]
    services: dict[str, bool]
    """Whether each service answers."""


@router.get("/health", summary="See that the gateway runs")
async def health() -> Health:
    """It calls no service."""
    return Health()


@router.get(
    "/ready",
    summary="See which services the gateway reaches",
    responses={503: {"model": Readiness, "description": "It reaches none."}},
)
async def ready(request: Request, response: Response) -> Readiness:
    """One is enough: saved pages work without the others, and errors say what is down."""
    backends: Backends = request.app.state.backends
    serving = await asyncio.gather(*(_is_serving(backends, name) for name in DESCRIPTORS))
    response.status_code = 200 if any(serving) else 503
    return Readiness(
        status="ok" if all(serving) else "degraded" if any(serving) else "unavailable",
        services=dict(zip(DESCRIPTORS, serving, strict=True)),
    )


async def _is_serving(backends: Backends, name: str) -> bool:
    stub: Any = health_pb2_grpc.HealthStub(backends.channels[name])
    request = health_pb2.HealthCheckRequest(service=DESCRIPTORS[name].full_name)
    try:
        reply = await stub.Check(request, timeout=_CHECK_SECONDS)
    except TallytreeError:
        return False
    return bool(reply.status == health_pb2.HealthCheckResponse.SERVING)
