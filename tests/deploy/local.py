"""Runs containers' own commands and environments as local processes, on loopback."""

import os
import re
import subprocess
from contextlib import ExitStack

from tests.deploy.manifests import DEPLOY, SERVICES
from tests.support.hosting import free_port
from tests.support.processes import PATIENCE_SECONDS, PROGRAM
from tests.support.waiting import wait_until_ready

QUESTION = "number of orders by channel"
ANSWER = [["online", 3], ["retail", 4], ["wholesale", 1]]


class Machine(ExitStack):
    """Each host name becomes a port, and each mount a folder. Leaving kills what still runs."""

    def __init__(self, folder, **ports):
        super().__init__()
        self._folder = folder
        self._ports = {name: free_port() for name in SERVICES} | ports
        self.processes = {}

    def port(self, name):
        return self._ports.setdefault(name, free_port())

    def localized(self, service, variables, mounts):
        """`mounts` gives the local folder for each path in the container."""

        def address(match):
            return f"127.0.0.1:{self._ports[match[1]]}" if match[1] in self._ports else match[0]

        def local(name, value):
            if name == "TALLYTREE_HOST":
                return "127.0.0.1"
            if name.endswith("_PORT"):
                return str(self.port(f"{service} {name}"))
            if value.startswith("/"):
                # Nothing else is writable in the container, and the gateway needs no files.
                root = next((path for path in mounts if value.startswith(path)), None)
                return f"{mounts[root]}{value.removeprefix(root)}" if root else f"/dev/null{value}"
            return re.sub(r"\b([a-z]+):\d+\b", address, value)

        given = {name: local(name, value) for name, value in variables.items() if value}
        if service == "gateway":
            given["TALLYTREE_HTTP_PORT"] = str(self.port("gateway"))
        path = os.pathsep.join(map(str, (PROGRAM.parent, DEPLOY, os.environ["PATH"])))
        return os.environ | given | {"PATH": path}

    def volume(self, name):
        (self._folder / name).mkdir(exist_ok=True)
        return self._folder / name

    def run(self, command, environment):
        options = {"cwd": self._folder, "env": environment, "timeout": PATIENCE_SECONDS}
        return subprocess.run(command, capture_output=True, text=True, **options)

    def start(self, service, command, environment):
        with (self._folder / f"{service}.log").open("wb") as log:
            process = subprocess.Popen(
                command, cwd=self._folder, env=environment, stdout=log, stderr=log
            )
        self.processes[service] = self.enter_context(process)
        self.callback(process.kill)

    def wait_until(self, service, is_healthy):
        log, process = self._folder / f"{service}.log", self.processes[service]
        wait_until_ready(
            lambda: "is listening on" in log.read_text() and is_healthy(), log, process
        )

    def stop(self):
        """As an engine would. Returns the exit codes."""
        for process in self.processes.values():
            process.terminate()
        return {name: process.wait(PATIENCE_SECONDS) for name, process in self.processes.items()}


def ask(http, token):
    body = {"input_payload": {"text_content": QUESTION}}
    headers = {"authorization": f"Bearer {token}"} if token else {}
    return http.post("/api/function-generation/invoke", json=body, headers=headers)


def rows_of_page(http, token):
    """Asks for a page, then runs its query as a front end would."""
    asked = ask(http, token)
    assert asked.status_code == 200, asked.text
    page = asked.json()["data"]["page_schema"]
    assert page, asked.text
    (artifact,) = (source["sql"] for source in page["dataSources"].values())
    queried = http.post(
        "/api/function-page/query",
        json={"page_id": page["pageId"], "queries": [{"artifact_id": artifact}]},
        headers={"authorization": f"Bearer {token}"},
    )
    rows = queried.json()["data"]["results"][artifact]["rows"]
    return sorted(list(row.values()) if isinstance(row, dict) else row for row in rows)
