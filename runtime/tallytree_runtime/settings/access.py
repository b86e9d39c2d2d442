"""Sign-in, TLS and what one user may use."""

from pathlib import Path

from pydantic import BaseModel, SecretStr

from tallytree_runtime.settings.fields import Words


class AccessSettings(BaseModel):
    # "key", "oidc" or both. Empty means that sign-in is off.
    sign_in: Words = ()
    # A client's own API key or OIDC token.
    token: SecretStr | None = None
    keys_file: Path | None = None
    oidc_issuer: str | None = None
    oidc_audience: str | None = None

    tls_cert_file: Path | None = None
    tls_key_file: Path | None = None
    tls_ca_file: Path | None = None
    # Serves only gRPC health, in plain text, for probes that cannot speak TLS.
    health_port: int | None = None
