from tests.sqlgen.compiler.conftest import (  # noqa: F401
    databases,
    dialect,
    make,
    shared,
    shop_database,
    sqlite_shop,
)
