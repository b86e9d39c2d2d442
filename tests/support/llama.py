"""A real llama.cpp server with a very small model. It proves the protocol, not good answers."""

import subprocess
import urllib.request
from contextlib import contextmanager, suppress

import platformdirs
from filelock import FileLock

from tests.support import needs
from tests.support.hosting import free_port
from tests.support.waiting import wait_until_ready

CONTEXT_TOKENS = 2048


def small_model():
    """SmolLM2-135M-Instruct, converted once and kept in the user's cache folder."""
    folder = platformdirs.user_cache_path("tallytree-tests", ensure_exists=True)
    path = folder / "smollm2-135m-instruct.gguf"
    with FileLock(folder / "lock"):
        if not path.exists():
            script, partial = needs.shared("tools/make_gguf.py"), folder / "partial.gguf"
            command = [needs.program("uv"), "run", "--script", script, partial]
            made = subprocess.run(command, capture_output=True, text=True)
            if made.returncode:
                needs.missing(f"the small model could not be made: {made.stderr[-500:]}")
            partial.replace(path)
    return path


@contextmanager
def llama_server(folder):
    """Yields the settings that reach it. Its log is in `folder`."""
    program, port, log = needs.program("llama-server"), free_port(), folder / "llama.log"
    # One thread is faster than two on busy cores.
    options = f"--port {port} -c {CONTEXT_TOKENS} -np 1 -t 1 --cache-ram 0 --offline --no-ui"
    command = [program, "-m", small_model(), "--alias", "smol", "--host", "127.0.0.1"]
    with log.open("wb") as output:
        server = subprocess.Popen([*command, *options.split()], stdout=output, stderr=output)
    try:
        wait_until_ready(lambda: _is_healthy(port), log, server)
        url = f"http://127.0.0.1:{port}/v1"
        yield {"model_url": url, "model": "smol", "model_timeout_seconds": 240}
    finally:
        server.kill()
        server.wait()


def _is_healthy(port):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with suppress(OSError), direct.open(f"http://127.0.0.1:{port}/health", timeout=5):
        return True
    return False
