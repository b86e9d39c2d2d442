"""Sign-in, TLS and what one user may use."""

from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import BaseModel, Field, SecretStr, field_validator

from tallytree.addresses import is_loopback
from tallytree_runtime.settings.fields import Seconds, UserPath, Words

Port = Annotated[int, Field(gt=0, lt=65536)]
Limit = Annotated[int, Field(ge=0)]

_SIGNED_IN_LIMITS = {"calls_per_minute": 6000, "concurrent_calls": 64, "active_runs": 16}


class AccessSettings(BaseModel):
    # "key", "oidc" or both. Empty means that sign-in is off.
    sign_in: Words = ()
    # A client's own API key or OIDC token.
    token: SecretStr | None = None
    keys_file: UserPath | None = None
    # Accepted besides the service key, and never sent.
    spare_service_key: SecretStr | None = None

    oidc_issuer: str | None = None
    oidc_audience: Words = ()
    oidc_user_claim: str = "sub"
    oidc_tenant_claim: str | None = None
    oidc_roles_claim: str = "roles"
    oidc_attribute_claims: Words = ()
    oidc_operator_role: str | None = None
    oidc_refresh_seconds: Seconds = 600

    # Connect with TLS. A certificate or an authority implies it.
    tls: bool = False
    tls_cert_file: UserPath | None = None
    tls_key_file: UserPath | None = None
    tls_ca_file: UserPath | None = None
    tls_server_name: str | None = None
    mutual_tls: bool = False
    allow_plaintext: bool = False
    # For callers that have a token and no certificate.
    client_port: Port | None = None
    # Serves only gRPC health, in plain text, for probes that cannot speak TLS.
    health_port: Port | None = None
    connection_age_seconds: Seconds = 120

    # Unset means a generous limit with sign-in, and none without. Zero means none.
    user_calls_per_minute: Limit | None = None
    user_concurrent_calls: Limit | None = None
    user_active_runs: Limit | None = None

    def user_limit(
        self, name: Literal["calls_per_minute", "concurrent_calls", "active_runs"]
    ) -> int | None:
        """The limit in force for each user, if there is one."""
        chosen: int | None = getattr(self, f"user_{name}")
        if chosen is None and self.sign_in:
            return _SIGNED_IN_LIMITS[name]
        return chosen or None

    def may_trust(self, url: str) -> bool:
        """Whether what is read from this address can have come only from there."""
        try:
            parts = urlsplit(url)
        except ValueError:
            return False
        if parts.scheme == "http" and parts.hostname:
            return self.allow_plaintext or is_loopback(parts.hostname)
        return parts.scheme == "https" and bool(parts.hostname)

    @field_validator("sign_in")
    @classmethod
    def _known_ways(cls, ways: tuple[str, ...]) -> tuple[str, ...]:
        ways = tuple(dict.fromkeys(way.lower() for way in ways))
        if not set(ways) <= {"key", "oidc"}:
            raise ValueError("write key, oidc or key,oidc, or leave it unset")
        return ways
