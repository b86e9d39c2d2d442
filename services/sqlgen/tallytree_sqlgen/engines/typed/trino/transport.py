"""The HTTP session that carries a connection's statements."""

from typing import Any

import requests
from trino.constants import HEADER_STARTED_TRANSACTION, HEADER_TRANSACTION


class Transport(requests.Session):
    """Stays in a transaction that a statement began. The driver follows only those that it began
    itself, and it can't begin a read-only one."""

    _transaction: str | None = None

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        if self._transaction:
            request.headers[HEADER_TRANSACTION] = self._transaction
        response = super().send(request, **options)
        self._transaction = response.headers.get(HEADER_STARTED_TRANSACTION, self._transaction)
        return response
