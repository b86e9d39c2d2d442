"""Names in the SQL that is written as text."""


def quote(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
