"""Where each service keeps what it stores."""

from pydantic import BaseModel, NonNegativeFloat, SecretStr

from tallytree_runtime.settings.fields import Count, UserPath


class StoreSettings(BaseModel):
    # Unset means a SQLite file in the home. A service's own URL wins over the common one.
    database_url: SecretStr | None = None
    orchestrator_database_url: SecretStr | None = None
    graphstore_database_url: SecretStr | None = None
    memory_database_url: SecretStr | None = None
    sqlgen_database_url: SecretStr | None = None
    # For each store of each replica.
    database_connections: Count = 8
    # How long a run that has started waits for another service to come back.
    outage_wait_seconds: NonNegativeFloat = 15
    # Unset means the folder of that name in the home.
    workspaces_dir: UserPath | None = None

    def store_url(self, service: str) -> tuple[str, str] | None:
        """The variable that puts this service's store on a server, and its value."""
        for name in (f"{service}_database_url", "database_url"):
            if url := getattr(self, name, None):
                return f"TALLYTREE_{name.upper()}", url.get_secret_value()
        return None
