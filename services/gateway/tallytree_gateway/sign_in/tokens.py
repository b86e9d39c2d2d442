"""Asks the services whose a token is. The gateway itself trusts no one."""

import hashlib
import time
from typing import Any

from tallytree.access.v1.access_pb2 import WhoAmIRequest, WhoAmIResponse
from tallytree.access.v1.access_pb2_grpc import AccessServiceStub
from tallytree.errors import DeadlineExceeded, InvalidArgument, Unauthenticated, Unavailable
from tallytree_gateway.backends import Backends, Services

_ASK_SECONDS = 15
# The services check every call anyway, so a revoked token gains nothing in this time.
_REMEMBER_SECONDS = 30
_MOST_REMEMBERED = 10_000


class Tokens:
    def __init__(self, backends: Backends) -> None:
        self._backends = backends
        self._good_until: dict[bytes, float] = {}

    async def require_valid(self, token: str) -> None:
        digest = hashlib.sha256(token.encode()).digest()
        if self._good_until.get(digest, 0) < time.monotonic():
            await self.holder(token)
            if len(self._good_until) >= _MOST_REMEMBERED:
                self._good_until.clear()
            self._good_until[digest] = time.monotonic() + _REMEMBER_SECONDS

    async def holder(self, token: str) -> WhoAmIResponse:
        if not token:
            raise Unauthenticated(
                "SIGN_IN_REQUIRED",
                "Sign in first, or send an API key or an OIDC token as `Authorization: Bearer`.",
            )
        try:
            holder = await self._ask(Services(self._backends, token=token))
        except InvalidArgument as unusable:
            raise Unauthenticated("INVALID_TOKEN", unusable.message) from None
        if holder.credential == "none":
            # Such a service takes any token for its default user.
            raise Unavailable(
                "SIGN_IN_MISMATCH",
                "The gateway has sign-in on and the services have it off. "
                "Give them the same TALLYTREE_SIGN_IN.",
            )
        return holder

    async def _ask(self, caller: Services) -> WhoAmIResponse:
        """Any service that is up can say."""
        failures = []
        for channel in self._backends.channels.values():
            stub: Any = AccessServiceStub(channel)
            try:
                holder: WhoAmIResponse = await stub.WhoAmI(
                    WhoAmIRequest(), metadata=caller.metadata, timeout=_ASK_SECONDS
                )
            except (Unavailable, DeadlineExceeded) as failure:
                failures.append(failure)
            else:
                return holder
        raise failures[0]
