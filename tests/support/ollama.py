"""A real Ollama server, with the small model of llama.py. For that model it refuses tools."""

import os
import signal
import subprocess
from contextlib import contextmanager, suppress

from tests.support import needs
from tests.support.hosting import free_port
from tests.support.llama import small_model
from tests.support.waiting import wait_until_ready

# Ollama reads a prompt that is too long up to this, so a small one keeps that test short.
CONTEXT_TOKENS = 512


@contextmanager
def ollama_server(folder):
    """Yields the settings that reach it. Its models and its log are in `folder`."""
    program, address = needs.program("ollama"), f"127.0.0.1:{free_port()}"
    log, recipe = folder / "ollama.log", folder / "Modelfile"
    # One thread is faster than two on busy cores.
    recipe.write_text(f"FROM {small_model()}\nPARAMETER num_thread 1\n")
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(folder),
        "OLLAMA_HOST": address,
        "OLLAMA_NO_CLOUD": "1",
        "OLLAMA_CONTEXT_LENGTH": str(CONTEXT_TOKENS),
    }

    def run(*arguments):
        return subprocess.run([program, *arguments], env=environment, capture_output=True)

    with log.open("wb") as output:
        server = subprocess.Popen(
            [program, "serve"], env=environment, stdout=output, stderr=output, process_group=0
        )
    try:
        wait_until_ready(lambda: run("list").returncode == 0, log, server)
        created = run("create", "smol", "-f", recipe)
        assert created.returncode == 0, created.stderr
        yield {"model_url": f"http://{address}/v1", "model": "smol", "model_timeout_seconds": 240}
    finally:
        # The model runs in a child process, which would outlive the server.
        with suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGKILL)
        server.wait()
