"""The real `tallytree` command in child processes, with a scratch home.

command = Command(tmp_path)
with command.up("--data", database) as server:
    answer = command.run("ask", "orders by channel", "--json").json
    server.kill()
"""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from grpc_health.v1 import health_pb2, health_pb2_grpc

from tallytree.channels import sync_channel
from tallytree.errors import TallytreeError
from tallytree_runtime.dialing import transport_options
from tallytree_runtime.settings import Settings
from tests.support.hosting import SERVICES, free_port
from tests.support.stores import store_of

PROGRAM = Path(sys.executable).with_name("tallytree")
PATIENCE_SECONDS = 180


@dataclass
class Finished:
    code: int
    stdout: str
    stderr: str

    @property
    def json(self):
        return json.loads(self.stdout)

    @property
    def json_lines(self):
        return [json.loads(line) for line in self.stdout.splitlines()]


class Command:
    """Runs in `folder`, with its home inside. Keywords are settings: `user="ann"`.

    Each service has an address of its own, on a free port, so `serve` processes find each other.
    """

    def __init__(self, folder, **settings):
        self.folder = Path(folder)
        self.addresses = dict(zip(SERVICES, _free_addresses(), strict=True))
        self.settings = {
            "home": self.folder / "home",
            "time_zone": "UTC",
            "http_port": 0,
            "outage_wait_seconds": 0,
            **{f"{name}_address": address for name, address in self.addresses.items()},
            **store_of(Path(settings.get("home", self.folder / "home"))),
            **settings,
        }
        self.home = Path(self.settings["home"])

    def start(self, *arguments, env=None, settings=None, under=(), **popen):
        """Start the command and return its `Popen`. `env` has variables that are not settings."""
        chosen = self.settings | (settings or {})
        variables = {f"TALLYTREE_{name.upper()}": str(value) for name, value in chosen.items()}
        inherited = {k: v for k, v in os.environ.items() if k not in ("FORCE_COLOR", "COLUMNS")}
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(
            [*under, PROGRAM, *(a if isinstance(a, bytes) else str(a) for a in arguments)],
            cwd=self.folder,
            env=inherited | variables | (env or {}),
            **streams | popen,
        )

    def run(self, *arguments, stdin="", env=None, **settings):
        return finish(self.start(*arguments, env=env, settings=settings), stdin)

    def up(self, *arguments, port=None, wait=True, **settings):
        port = port or free_port()
        server = Server(self, ["up", "--port", port, *arguments], f"127.0.0.1:{port}", settings)
        return server.wait_until_serving() if wait else server

    def serve(self, service, *arguments, wait=True, **settings):
        address = (self.settings | settings)[f"{service}_address"]
        server = Server(self, ["serve", service, *arguments], address, settings)
        return server.wait_until_serving() if wait else server


def finish(process, stdin=""):
    with process:
        try:
            typed = stdin.encode() if isinstance(stdin, str) else stdin
            outputs = process.communicate(typed, timeout=PATIENCE_SECONDS)
        finally:
            process.kill()
    return Finished(process.returncode, *((output or b"").decode() for output in outputs))


class Server:
    """A running `up` or `serve`. Leaving its `with` block stops it."""

    def __init__(self, command, arguments, address, settings):
        self.address = address
        tls = {k: v for k, v in (command.settings | settings).items() if k.startswith("tls")}
        self._transport = transport_options(Settings(_env_file=None, **tls), address)
        self.port = int(address.rpartition(":")[2])
        with tempfile.NamedTemporaryFile(dir=command.folder, suffix=".log", delete=False) as log:
            self._log = Path(log.name)
            self.process = command.start(
                *arguments, settings=settings, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )

    @property
    def output(self):
        """All that it has printed, on both streams."""
        return self._log.read_text(errors="replace")

    @property
    def log_records(self):
        whole_lines = self.output.split("\n")[:-1]
        return [json.loads(line) for line in whole_lines if line.startswith("{")]

    def wait_until_serving(self):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not ("is listening on" in self.output and self._is_healthy()):
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise AssertionError(f"The server did not start:\n{self.output}")
            time.sleep(0.1)
        return self

    def stop(self, signal_number=signal.SIGTERM):
        """Stop it gracefully, and return its exit code."""
        self.process.send_signal(signal_number)
        try:
            return self.process.wait(PATIENCE_SECONDS)
        finally:
            self.kill()

    def kill(self):
        """kill -9."""
        self.process.kill()
        self.process.wait()

    def _is_healthy(self):
        channel = sync_channel(
            self.address, name="it", metadata=tuple, timeout=10, **self._transport
        )
        with closing(channel):
            try:
                reply = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest())
            except TallytreeError:
                return False
        return reply.status == health_pb2.HealthCheckResponse.SERVING

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.stop()


def _free_addresses():
    ports = set()
    while len(ports) < len(SERVICES):
        ports.add(free_port())
    return [f"127.0.0.1:{port}" for port in ports]
