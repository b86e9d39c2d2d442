"""For tests that run a command in the process that hosts their services."""

import logging

import pytest
import structlog


@pytest.fixture(autouse=True)
def logs_apart():
    """Keeps the services' lines out of the command's output, and its set-up out of later tests."""
    root, configuration = logging.getLogger(), structlog.get_config()
    handlers, level = root.handlers[:], root.level
    structlog.configure(logger_factory=structlog.ReturnLoggerFactory())
    yield
    structlog.configure(**configuration)
    root.handlers[:], root.level = handlers, level
