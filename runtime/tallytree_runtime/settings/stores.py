"""Where each service keeps what it stores."""

from pydantic import BaseModel, SecretStr


class StoreSettings(BaseModel):
    # Unset means a SQLite file in the home. A service's own URL wins over the common one.
    database_url: SecretStr | None = None
    orchestrator_database_url: SecretStr | None = None
    graphstore_database_url: SecretStr | None = None
    memory_database_url: SecretStr | None = None
    sqlgen_database_url: SecretStr | None = None
