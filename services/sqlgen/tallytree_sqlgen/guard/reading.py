"""Reads SQL that the compiler did not write."""

from itertools import accumulate

from sqlglot import Dialect, TokenType, exp
from sqlglot.errors import ParseError, SqlglotError
from sqlglot.optimizer.qualify import qualify
from sqlglot.schema import MappingSchema

from tallytree_sqlgen.catalog.model import Catalog, Table
from tallytree_sqlgen.guard.names import naming, quoted, stored_columns
from tallytree_sqlgen.guard.refusal import refused, too_deep

_LONGEST_SQL = 50_000
_MOST_PARENTHESES = 30
_NESTING = {TokenType.L_PAREN: 1, TokenType.R_PAREN: -1}


def parse_select(sql: str, catalog: Catalog, *, is_ours: bool = False) -> exp.Expr:
    """What we wrote out ourselves may have grown beyond the limit on length."""
    if len(sql) > _LONGEST_SQL and not is_ours:
        raise refused(f"The SQL is longer than {_LONGEST_SQL} characters. Shorten it.")
    if any(c == "\0" or "\ud800" <= c <= "\udfff" for c in sql):
        raise refused("The SQL holds a null character or broken Unicode. Remove it.")
    dialect = Dialect.get_or_raise(catalog.dialect)
    try:
        tokens = dialect.tokenize(sql)
        while tokens and tokens[-1].token_type == TokenType.SEMICOLON:
            tokens.pop()
        kinds = [token.token_type for token in tokens]
        # Decided before parsing, because sqlglot logs the text of statements that it does not know.
        if TokenType.SEMICOLON in kinds:
            raise refused("The SQL holds more than one statement. Send a single SELECT.")
        if not kinds or kinds[0] not in (TokenType.SELECT, TokenType.WITH):
            raise refused("Only a SELECT can run here: Tallytree never changes your data.")
        if any(t.token_type == TokenType.STRING and sql[t.start] == '"' for t in tokens):
            # MySQL would take a quoted name for a string, and answer without complaint.
            raise refused("Put names in backticks here, and text values in single quotes.")
        if max(accumulate(_NESTING.get(kind, 0) for kind in kinds)) > _MOST_PARENTHESES:
            raise too_deep()
        (tree,) = dialect.parser().parse(tokens, sql)
    except ParseError as error:
        place = error.errors[0] if error.errors else {}
        near = f' near "{place["highlight"]}" on line {place["line"]}' if place.get("line") else ""
        raise refused(f"The SQL has a syntax error{near}. Correct it.") from None
    except (SqlglotError, ValueError, TypeError, AttributeError, IndexError):
        raise refused("The SQL can't be read. Look for a quote or a comment left open.") from None
    assert tree
    return tree


def resolve_columns(tree: exp.Expr, tables: list[Table], catalog: Catalog) -> exp.Expr:
    """A copy in which the case of names is folded, and each column says which table it is from."""
    dialect = naming(catalog)
    schema = MappingSchema(dialect=dialect)
    for table in tables:
        columns = {quoted(name).sql(catalog.dialect): "unknown" for name in stored_columns(table)}
        schema.add_table(exp.Table(this=quoted(table.name)), columns)
    tree = tree.copy()
    for clause in tree.find_all(exp.With) if catalog.dialect == "sqlite" else ():
        # SQLite lets a CTE refer to itself without this word.
        clause.set("recursive", True)
    try:
        resolved = qualify(tree, dialect=dialect, schema=schema, validate_qualify_columns=False)
    except SqlglotError as error:
        raise refused(f"The SQL's names can't be matched to the data. {error}.") from None
    if resolved.find(exp.TableColumn):
        raise refused("A whole row can't be used as a value. Name its columns.")
    for column in resolved.find_all(exp.Column):
        if not column.table and not _names_a_result(column):
            # SQLite would take an unknown "name" for a string, and answer without complaint.
            raise refused(
                f'The column "{column.name}" is in none of the query\'s tables, or in several. '
                "Check its name, and put text values in single quotes."
            )
    return resolved


def _names_a_result(column: exp.Column) -> bool:
    clause = column.find_ancestor(exp.Order, exp.Having, exp.Group, exp.Distinct, exp.Query)
    query = clause.parent if clause and not isinstance(clause, exp.Query) else None
    if isinstance(query, exp.SetOperation):
        # The database itself insists that these match a result column.
        return True
    return isinstance(query, exp.Select) and column.name in query.named_selects
