"""Prompts are files. An operator replaces one with a file of the same name."""

from importlib.resources.abc import Traversable

from tallytree.errors import FailedPrecondition
from tallytree_runtime.settings import Settings


def load_prompt(settings: Settings, default: Traversable) -> str:
    """Read on each use, so that an edit needs no restart."""
    own = settings.folder("prompts") / default.name
    try:
        return own.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        return default.read_text(encoding="utf-8")
    except (OSError, UnicodeDecodeError) as failure:
        why = failure.strerror if isinstance(failure, OSError) else "it is not UTF-8"
        raise FailedPrecondition(
            "PROMPT_UNREADABLE", f"Can't read the prompt {own}: {why}. Mend or remove it."
        ) from None
