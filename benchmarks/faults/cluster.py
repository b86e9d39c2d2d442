"""Two orchestrators, the other services and the gateway, as processes on one PostgreSQL."""

import asyncio
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from benchmarks.faults.relay import Relay
from tallytree import AsyncClient
from tests.support.databases import DATABASES
from tests.support.hosting import free_port
from tests.support.processes import Command, Server
from tests.support.stores import new_store

PROCESSES = ("orchestrator-1", "orchestrator-2", "graphstore", "memory", "sqlgen", "gateway")
# Every wait has this bound. It is long because a busy machine starts a process slowly.
PATIENCE_SECONDS = 240


class Cluster:
    def __init__(self, folder: Path, data: Path) -> None:
        self._folder, self._data = folder, data
        self._ports: dict[str, int] = {}
        for name in PROCESSES:
            self._ports[name] = next(p for p in iter(free_port, 0) if p not in self._ports.values())
        streaming = ("orchestrator-1", "orchestrator-2", "gateway")
        self._relays = {name: Relay(self._ports[name]) for name in streaming}
        self._running: dict[str, Server] = {}
        self._started: list[Server] = []

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        try:
            one, two, gateway = [await relay.start() for relay in self._relays.values()]
            self.url, self._orchestrators = f"http://{gateway}", f"{one},{two}"
            self._peers = {
                f"{name}_address": f"127.0.0.1:{self._ports[name]}"
                for name in ("graphstore", "memory", "sqlgen")
            }
            self._settings = new_store("postgres") | {
                **self._peers,
                "orchestrator_address": self._orchestrators,
                "service_key": secrets.token_hex(32),
                "run_lease_seconds": 3,
                "outage_wait_seconds": PATIENCE_SECONDS,
            }
            async with asyncio.TaskGroup() as starting:
                for name in PROCESSES:
                    starting.create_task(self._start(name))
            yield
        finally:
            for server in self._running.values():
                server.kill()
            for relay in self._relays.values():
                relay.close()

    def client(self, user: str) -> AsyncClient:
        return AsyncClient(self._orchestrators, user=user, timeout=PATIENCE_SECONDS, **self._peers)

    async def strike(self, target: str, seconds: float) -> None:
        """Keep the target down for this long, and return once it serves again."""
        if target == "streams":
            for relay in self._relays.values():
                relay.cut()
        elif target == "postgres":
            await asyncio.to_thread(_crash_postgres, seconds)
        else:
            self._running[target].kill()
            await asyncio.sleep(seconds)
            await self._start(target)

    def complaints(self) -> list[str]:
        """What the processes logged as faults of their own, and any that ended unasked."""
        ended = [n for n, server in self._running.items() if server.process.poll() is not None]
        logged = [
            f"{record['event']}: {str(record['exception'])[-300:]}"
            for server in self._started
            for record in server.log_records
            if "exception" in record
        ]
        return [*(f"{name} ended by itself" for name in ended), *logged]

    async def _start(self, name: str) -> None:
        """As a supervisor would: a service exits if its database is down as it starts."""
        (folder := self._folder / name).mkdir(exist_ok=True)
        command, port = Command(folder, **self._settings), self._ports[name]
        arguments = ["serve", name.partition("-")[0], "--port", port]
        arguments += ["--data", self._data] if name == "sqlgen" else []
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            server = self._running[name] = Server(command, arguments, f"127.0.0.1:{port}", {})
            self._started.append(server)
            while server.process.poll() is None and time.monotonic() < deadline:
                if "is listening on" in server.output:
                    return
                await asyncio.sleep(0.1)
            if time.monotonic() > deadline or "store at postgresql" not in server.output:
                raise RuntimeError(f"{name} did not start:\n{server.output}")


def _crash_postgres(seconds: float) -> None:
    with DATABASES.postgres_down():
        time.sleep(seconds)
