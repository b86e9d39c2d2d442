"""How a query fails, in the same words on every engine."""

from tallytree.errors import DeadlineExceeded, InvalidArgument, ResourceExhausted, Unavailable


def refused() -> InvalidArgument:
    return InvalidArgument(
        "SQL_REFUSED", "Only one SELECT over the source's own tables can run. Rewrite it."
    )


def failed(why: object) -> InvalidArgument:
    first_line = str(why).partition("\n")[0][:500].rstrip(".")
    return InvalidArgument("QUERY_FAILED", f"The database could not run the query: {first_line}.")


def timed_out(seconds: float) -> DeadlineExceeded:
    return DeadlineExceeded(
        "QUERY_TIMED_OUT",
        f"The query ran for over {seconds:g} s and was stopped. Narrow it with a "
        "filter, or raise TALLYTREE_QUERY_TIMEOUT_SECONDS.",
    )


def no_turn(seconds: float) -> Unavailable:
    return Unavailable(
        "DATA_BUSY",
        f"The query waited {seconds:.0f} s behind others, and has not run. Try again, or ask the "
        "server's operator whether a database has stopped answering.",
    )


def out_of_memory() -> ResourceExhausted:
    return ResourceExhausted(
        "QUERY_TOO_LARGE", "The query needs more memory than it may use. Narrow it with a filter."
    )
