"""Every setting. Flags win over TALLYTREE_* variables, which win over .env."""

import os
from pathlib import Path
from typing import Any, Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import platformdirs
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from tallytree.errors import InvalidArgument
from tallytree_runtime.settings.access import AccessSettings
from tallytree_runtime.settings.chains import ChainSettings
from tallytree_runtime.settings.fields import Count, Seconds, UserPath, Words
from tallytree_runtime.settings.gateway import GatewaySettings
from tallytree_runtime.settings.operation import OperationSettings
from tallytree_runtime.settings.sources import SourceSettings
from tallytree_runtime.settings.stores import StoreSettings


class Settings(
    BaseSettings,
    AccessSettings,
    ChainSettings,
    GatewaySettings,
    OperationSettings,
    SourceSettings,
    StoreSettings,
):
    """docs/settings.md describes each one. Their names are frozen once released."""

    model_config = SettingsConfigDict(
        env_prefix="TALLYTREE_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
        protected_namespaces=(),
    )

    home: UserPath = Field(default_factory=lambda: platformdirs.user_data_path("tallytree"))
    user: str | None = None
    default_user: str = "local"
    time_zone: str | None = None
    log_level: Literal["debug", "info", "warning", "error"] | None = None
    log_format: Literal["auto", "text", "json"] = "auto"

    server: str | None = None
    host: str = "127.0.0.1"
    orchestrator_address: str = "127.0.0.1:50051"
    graphstore_address: str = "127.0.0.1:50052"
    memory_address: str = "127.0.0.1:50053"
    sqlgen_address: str = "127.0.0.1:50054"
    service_key: SecretStr | None = None
    call_timeout_seconds: Seconds = 600
    shutdown_grace_seconds: Seconds = 10

    model_url: str | None = None
    model: str | None = None
    model_api_key: SecretStr | None = None
    model_timeout_seconds: Seconds = 120
    model_input_tokens: Count = 6000
    model_output_tokens: Count = 1024
    vision_model: str | None = None
    image_model: str | None = None
    # Unset means the language model's.
    image_url: str | None = None
    image_api_key: SecretStr | None = None

    # A user's own, which the command line sends with /meet and /teams. No server reads them.
    meet_token: SecretStr | None = None
    teams_token: SecretStr | None = None
    meet_url: str = "https://meet.googleapis.com/v2"
    teams_url: str = "https://graph.microsoft.com/v1.0"

    max_message_characters: Count = 8000
    attachment_quota_megabytes: Count = 1000
    run_lease_seconds: Seconds = 30
    event_retention_seconds: Seconds = 24 * 60 * 60
    approve: Words = ("write_file", "edit_file")
    code_timeout_seconds: Seconds = 10
    code_memory_megabytes: Count = 128

    # Unset means the folder of that name in the home.
    prompts_dir: UserPath | None = None
    skills_dir: UserPath | None = None
    themes_dir: UserPath | None = None

    planner: Literal["auto", "builtin", "model"] = "auto"

    embedding_model: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    qdrant_url: str | None = None
    qdrant_api_key: SecretStr | None = None
    qdrant_collection: str = "agent_memory"

    def folder(self, name: Literal["prompts", "skills", "themes", "workspaces"]) -> Path:
        """Where files of this kind are. It need not exist."""
        chosen: Path | None = getattr(self, f"{name}_dir")
        return chosen or self.home / name

    @field_validator("home")
    @classmethod
    def _absolute(cls, home: Path) -> Path:
        return Path(os.path.abspath(home))  # noqa: PTH100 (links stay links)

    @field_validator("log_level", "log_format", "planner", mode="before")
    @classmethod
    def _any_case(cls, value: object) -> object:
        return value.lower() if isinstance(value, str) else value

    @field_validator("time_zone")
    @classmethod
    def _known_zone(cls, name: str | None) -> str | None:
        try:
            return name and ZoneInfo(name).key
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise ValueError("it is not an IANA time zone, such as Asia/Shanghai") from None


def load_settings(**flags: Any) -> Settings:
    """Read the settings. A flag that is None was not given."""
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as invalid:
        problem = invalid.errors()[0]
        name = f"TALLYTREE_{str(problem['loc'][0]).upper()}"
        why = problem["msg"].removeprefix("Value error, ")
        raise InvalidArgument("INVALID_SETTING", f"{name} is not valid: {why}.") from None
    except UnicodeDecodeError:
        raise InvalidArgument("INVALID_SETTING", "Can't read .env: save it as UTF-8.") from None
