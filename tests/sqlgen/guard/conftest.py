from tests.sqlgen.compiler.conftest import dialect, make, shared, shop_database, sqlite_shop

__all__ = ["dialect", "make", "shared", "shop_database", "sqlite_shop"]
