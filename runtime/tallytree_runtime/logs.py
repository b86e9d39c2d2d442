"""Structured logs on standard error, with one request id across the services."""

import logging
import sys
from contextlib import suppress
from contextvars import ContextVar

import structlog

from tallytree_runtime.settings import Settings


class _Lines:
    """Writes to standard error. A line that a full disk refuses is dropped, and fails no call."""

    def write(self, line: str) -> None:
        with suppress(OSError):
            sys.stderr.write(line + "\n")
            sys.stderr.flush()

    debug = info = warning = error = critical = write


_LINES = _Lines()
_request_id = ContextVar("request_id", default="")


def configure_logging(settings: Settings, default_level: str) -> None:
    """Servers default to "info"; a command that hosts the services keeps quieter."""
    level = logging.getLevelNamesMapping()[(settings.log_level or default_level).upper()]
    shared: list[structlog.typing.Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        structlog.processors.format_exc_info,
    ]
    terminal = sys.stderr.isatty()
    renderer: structlog.typing.Processor = (
        structlog.dev.ConsoleRenderer(
            colors=terminal, exception_formatter=structlog.dev.plain_traceback
        )
        if settings.log_format == "text" or (settings.log_format == "auto" and terminal)
        else structlog.processors.JSONRenderer(ensure_ascii=False)
    )
    structlog.configure(
        processors=[*shared, renderer],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=lambda *_: _LINES,
    )
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(processor=renderer, foreign_pre_chain=shared)
    )
    # Below warnings, libraries log request bodies and SQL values.
    logging.basicConfig(handlers=[handler], level=max(level, logging.WARNING), force=True)


def bind_request_id(request_id: str) -> None:
    """Put this id on the current task's log lines, and on its calls to peers."""
    _request_id.set(request_id)
    structlog.contextvars.bind_contextvars(request_id=request_id)


def current_request_id() -> str:
    return _request_id.get()
