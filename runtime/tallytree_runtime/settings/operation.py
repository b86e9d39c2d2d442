"""Traces, metrics, and how long a page waits for a part that it can do without."""

from urllib.parse import urlsplit

from pydantic import BaseModel, field_validator

from tallytree_runtime.settings.access import Port
from tallytree_runtime.settings.fields import Seconds


class OperationSettings(BaseModel):
    # An OpenTelemetry collector's HTTP address. Unset means that nothing is traced.
    otlp_endpoint: str | None = None
    metrics_port: Port | None = None
    fallback_seconds: Seconds = 15

    @field_validator("otlp_endpoint")
    @classmethod
    def _collector(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parts = urlsplit(url := url.strip())
        is_web = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        if not is_web or "@" in parts.netloc or parts.query or parts.fragment:
            raise ValueError(
                "it should look like http://localhost:4318, with no query and no password. "
                "A key goes in OTEL_EXPORTER_OTLP_HEADERS"
            )
        return url.rstrip("/").removesuffix("/v1/traces")
