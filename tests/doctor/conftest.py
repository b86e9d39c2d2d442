from tests.support.logs import logs_apart  # noqa: F401
