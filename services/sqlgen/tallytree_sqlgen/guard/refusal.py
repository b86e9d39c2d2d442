from tallytree.errors import InvalidArgument


def refused(message: str) -> InvalidArgument:
    return InvalidArgument("SQL_REFUSED", message)


def too_deep() -> InvalidArgument:
    return refused("The query is nested too deeply. Simplify it.")
