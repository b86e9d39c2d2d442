"""The child process that holds a sentence-transformers model: `python -m ...worker NAME`.

It writes None once the model is loaded, then answers each list of texts with an array for each.
A string in place of either says what went wrong. Messages are pickles on its own two pipes.
"""

import gc
import os
import pickle
import queue
import re
import sys
import threading
from collections.abc import Callable
from itertools import accumulate, chain
from typing import Any

_BREAKS = (re.compile(r"[.!?]\s|[\n。！？]"), re.compile(r"\s|[，、；]"))


def split_to_fit(text: str, fits: Callable[[str], bool]) -> list[str]:
    """Halve a text until every passage fits, between sentences or words where it can."""
    if len(text) < 2 or fits(text):
        return [text]
    middle = cut = len(text) // 2
    for pattern in _BREAKS:
        if cuts := [found.end() for found in pattern.finditer(text, middle // 2, middle * 3 // 2)]:
            cut = min(cuts, key=lambda place: abs(place - middle))
            break
    return split_to_fit(text[:cut], fits) + split_to_fit(text[cut:], fits)


def _load(name: str) -> Any:
    # Threads that spin while they wait make embedding many times slower on a busy machine.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    from sentence_transformers import SentenceTransformer

    try:
        return SentenceTransformer(name, device="cpu", local_files_only=True)
    except Exception:
        # A model that is missing from the cache, or half there, fails in many ways.
        return SentenceTransformer(name, device="cpu")


def _embed(model: Any, texts: list[str]) -> list[Any]:
    """The model would drop what is past its length limit, so each passage gets its own row."""
    limit = model.max_seq_length or float("inf")

    def fits(text: str) -> bool:
        return limit == float("inf") or len(model.tokenizer(text)["input_ids"]) <= limit

    passages = [split_to_fit(text, fits) for text in texts]
    rows = model.encode(list(chain(*passages)), normalize_embeddings=True, show_progress_bar=False)
    ends = accumulate(map(len, passages))
    return [rows[end - len(parts) : end] for parts, end in zip(passages, ends, strict=True)]


def _listen(requests: "queue.SimpleQueue[list[str]]") -> None:
    """End with the parent, however it ends, and even in the middle of loading."""
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def main(name: str) -> None:
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # A library's print must not reach the pipe.

    def reply(message: object) -> None:
        replies.write(pickle.dumps(message))
        replies.flush()

    requests: queue.SimpleQueue[list[str]] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    gc.disable()  # Loading leaves little garbage, and looking for it takes a second.
    try:
        model = _load(name)
    except Exception as failure:
        reply(str(failure).strip().partition("\n")[0][:300] or type(failure).__name__)
        os._exit(1)  # An ordinary exit aborts while another thread reads standard input.
    gc.freeze()
    gc.enable()
    reply(None)
    while True:
        texts = requests.get()
        try:
            reply(_embed(model, texts))
        except Exception as failure:
            reply(f"it failed with {type(failure).__name__}")  # The message may quote a text.


if __name__ == "__main__":
    main(sys.argv[1])
