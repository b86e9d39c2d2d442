"""Errors as HTTP responses. This is the one place that maps a gRPC status to an HTTP one."""

import math

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from tallytree.errors import InvalidArgument, NotFound, TallytreeError, Unimplemented
from tallytree_runtime.telemetry.operations import note_failure

_STATUS_BY_CODE = {
    "INVALID_ARGUMENT": 400,
    "UNAUTHENTICATED": 401,
    "PERMISSION_DENIED": 403,
    "NOT_FOUND": 404,
    "ALREADY_EXISTS": 409,
    "FAILED_PRECONDITION": 409,
    "ABORTED": 409,
    "OUT_OF_RANGE": 410,
    "RESOURCE_EXHAUSTED": 429,
    "CANCELLED": 499,
    "UNIMPLEMENTED": 501,
    "UNAVAILABLE": 503,
    "DEADLINE_EXCEEDED": 504,
}
_STATUS_BY_REASON = {
    "METHOD_NOT_ALLOWED": 405,
    "MALFORMED_REQUEST": 422,
}


class Problem(BaseModel):
    """What went wrong."""

    code: str = Field(description="The name of a gRPC status, such as `NOT_FOUND`.")
    reason: str = Field(description="Stable, such as `PAGE_NOT_FOUND`. Branch on this.")
    message: str = Field(description="What could not be done, why, and what to try.")
    metadata: dict[str, str] = Field(default_factory=dict, description="Facts that a reason has.")


class Failure(BaseModel):
    """The body of a failed request."""

    error: Problem


def failure_of(error: TallytreeError) -> Failure:
    # A message may quote input that is not valid Unicode.
    message = error.message.encode(errors="replace").decode()
    problem = Problem(code=error.code, reason=error.reason, message=message, metadata=error.facts)
    return Failure(error=problem)


def status_of(error: TallytreeError) -> int:
    # Waiting mends neither, so they must not be 429.
    if error.reason.endswith(("_TOO_LARGE", "_QUOTA_EXCEEDED")):
        return 413
    return _STATUS_BY_REASON.get(error.reason) or _STATUS_BY_CODE.get(error.code, 500)


def headers_of(error: TallytreeError) -> dict[str, str]:
    match status_of(error):
        case 401:
            return {"WWW-Authenticate": "Bearer"}
        case 429 | 503:
            seconds = float(error.facts.get("retry_after_seconds", 1))
            return {"Retry-After": str(max(1, math.ceil(seconds)))}
        case _:
            return {}


def error_response(error: TallytreeError) -> JSONResponse:
    note_failure(error)
    return JSONResponse(failure_of(error).model_dump(), status_of(error), headers_of(error))


def malformed(why: str) -> InvalidArgument:
    return InvalidArgument(
        "MALFORMED_REQUEST", f"The request is malformed: {why.rstrip('.')}. /docs has its shape."
    )


def answer_errors(app: FastAPI) -> None:
    """Give the framework's own refusals the same body as ours."""

    @app.exception_handler(TallytreeError)
    async def ours(request: Request, error: TallytreeError) -> JSONResponse:
        return error_response(error)

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]
        if isinstance(first.get("input"), bytes):
            return error_response(malformed("send JSON, with Content-Type: application/json"))
        place = ".".join(map(str, first["loc"]))[:200]
        return error_response(malformed(f"{place}: {first['msg'].removeprefix('Value error, ')}"))

    @app.exception_handler(HTTPException)
    async def refused(request: Request, error: HTTPException) -> JSONResponse:
        response = error_response(_translate(error, request.method))
        response.headers.update(error.headers or {})
        return response


def _translate(error: HTTPException, method: str) -> TallytreeError:
    # FastAPI wraps whatever is raised while it reads a body.
    if isinstance(error.__cause__, TallytreeError):
        return error.__cause__
    match error.status_code:
        case 404:
            return NotFound("ROUTE_NOT_FOUND", "There is nothing at this address. See /docs.")
        case 405:
            return Unimplemented(
                "METHOD_NOT_ALLOWED", f"This address takes no {method}. See /docs."
            )
        case _:
            return malformed(error.detail)
