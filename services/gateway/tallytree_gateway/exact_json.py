"""Reads JSON bodies without rounding a number, and refuses what is not really JSON."""

import json
from collections.abc import Callable, Coroutine
from decimal import Decimal
from typing import Any, NoReturn

from fastapi import Request, Response
from fastapi.routing import APIRoute

from tallytree_gateway.errors import malformed

_MAX_EXPONENT = 400


def read_json(body: bytes, *, exact: bool = True) -> Any:
    """If `exact`, a number is a `Decimal` where a float would change it."""
    try:
        value = json.loads(
            body, parse_float=_read_number if exact else float, parse_constant=_refuse
        )
        # JSON can spell half of a surrogate pair, which is not text.
        json.dumps(value, ensure_ascii=False, default=str).encode()
    except UnicodeError:
        raise malformed("it holds text that is not valid UTF-8") from None
    except (RecursionError, ArithmeticError):
        raise malformed("it is nested too deeply, or holds too large a number") from None
    except ValueError as failure:
        raise malformed(f"it is not JSON ({str(failure)[:200]})") from None
    return value


def _read_number(text: str) -> float | Decimal:
    exact = Decimal(text)
    if abs(exact.adjusted()) > _MAX_EXPONENT:
        raise OverflowError
    return float(text) if Decimal(repr(float(text))) == exact else exact


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not a number")


class _ExactRequest(Request):
    async def json(self) -> Any:
        return read_json(await self.body())


class ExactJsonRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_exactly(request: Request) -> Response:
            return await handle(_ExactRequest(request.scope, request.receive))

        return handle_exactly
