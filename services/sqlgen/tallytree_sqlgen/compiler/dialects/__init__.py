"""Everything that the compiler writes differently for each database."""

from tallytree_sqlgen.compiler.dialects.base import Dialect
from tallytree_sqlgen.compiler.dialects.duckdb import DuckDb
from tallytree_sqlgen.compiler.dialects.mysql import MySql
from tallytree_sqlgen.compiler.dialects.postgres import Postgres
from tallytree_sqlgen.compiler.dialects.sqlite import Sqlite
from tallytree_sqlgen.compiler.dialects.trino import Trino

DIALECTS: dict[str, Dialect] = {
    dialect.name: dialect for dialect in (Sqlite(), DuckDb(), Postgres(), MySql(), Trino())
}
