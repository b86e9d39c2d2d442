"""The embedding model, loaded on first need in a child process.

In a thread, importing torch would hold the GIL against the event loop, could not be stopped at
exit, and would write its progress bars and warnings into the command's own output.
"""

import asyncio
import atexit
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import structlog

from tallytree.errors import Unavailable
from tallytree_memory.embedding.vectors import Vectors

RETRY_SECONDS = 30
# Large jobs go in small batches, so that a search never waits long behind one.
_BATCH_TEXTS = 64
_BATCH_CHARACTERS = 16_000

log = structlog.get_logger()


class EmbeddingModel:
    """Get one from `embedding_model`. It may be used from any event loop."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._process: subprocess.Popen[bytes] | None = None
        self._load_failure = ""
        self._retry_at = 0.0
        self._jobs: queue.SimpleQueue[tuple[list[str], Future[list[Vectors]]]] = queue.SimpleQueue()
        # An executor's thread would be waited for at exit.
        threading.Thread(target=self._serve, name="embedding", daemon=True).start()
        atexit.register(self._kill)

    async def embed(self, texts: Sequence[str]) -> list[Vectors]:
        """For each text, a unit vector for each of its passages. A short text is one passage."""
        vectors: list[Vectors] = []
        for batch in _batches(texts):
            result: Future[list[Vectors]] = Future()
            self._jobs.put((batch, result))
            vectors += await asyncio.wrap_future(result)
        return vectors

    def _serve(self) -> None:
        while True:
            texts, result = self._jobs.get()
            if result.set_running_or_notify_cancel():
                try:
                    result.set_result(self._embed(texts))
                except Exception as failure:
                    result.set_exception(failure)

    def _embed(self, texts: list[str]) -> list[Vectors]:
        if self._process is None or self._process.poll() is not None:
            self._load()
        reply: list[Vectors] | str = self._exchange(texts)
        if isinstance(reply, str):
            raise self._unavailable(reply)
        return reply

    def _load(self) -> None:
        self._discard()
        source = self._source()
        if time.monotonic() < self._retry_at:
            raise self._unavailable(self._load_failure)
        log.info("loading the embedding model", model=self.name)
        try:
            self._process = subprocess.Popen(
                # -P keeps files in the working folder from being imported.
                [sys.executable, "-P", "-m", "tallytree_memory.embedding.worker", source],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                start_new_session=True,  # Ctrl-C may only cancel a turn, and must not unload it.
            )
            failure = self._exchange(None)
        except OSError as refusal:
            failure = f"its process could not start ({refusal.strerror})"
        if failure:
            self._discard()
            self._load_failure, self._retry_at = failure, time.monotonic() + RETRY_SECONDS
            raise self._unavailable(failure)

    def _source(self) -> str:
        """The name to load. A mistyped folder is refused at once, and never sent to the hub."""
        if not (self.name.startswith((".", "~")) or Path(self.name).is_absolute()):
            return self.name
        with suppress(OSError, RuntimeError):
            if (folder := Path(self.name).expanduser()).is_dir():
                return str(folder)
        raise self._unavailable("there is no such folder")

    def _exchange(self, texts: list[str] | None) -> Any:
        process = self._process
        assert process is not None
        assert process.stdin is not None
        assert process.stdout is not None
        try:
            if texts is not None:
                process.stdin.write(pickle.dumps(texts))
                process.stdin.flush()
            return pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self._discard()
            return "its process stopped, perhaps for lack of memory"

    def _kill(self) -> None:
        if process := self._process:
            process.kill()

    def _discard(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()

    def _unavailable(self, why: str) -> Unavailable:
        return Unavailable(
            "EMBEDDING_MODEL_UNAVAILABLE",
            f"Can't use the embedding model {self.name}: {why.rstrip('. ')}. Its first use "
            "downloads it from Hugging Face, so check the connection, or set "
            "TALLYTREE_EMBEDDING_MODEL to another name or to a folder that holds a model. "
            f"Then try again; a failed load is retried after {RETRY_SECONDS} s.",
        )


@cache
def embedding_model(name: str) -> EmbeddingModel:
    """This process's one model of that name. Nothing is loaded until it embeds."""
    return EmbeddingModel(name)


def _batches(texts: Sequence[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for text in texts:
        if batch and (len(batch) == _BATCH_TEXTS or size + len(text) > _BATCH_CHARACTERS):
            yield batch
            batch, size = [], 0
        batch.append(text)
        size += len(text)
    if batch:
        yield batch
