"""The HTTP gateway and the web console."""

import re

from pydantic import BaseModel, SecretStr, field_validator

from tallytree_runtime.settings.fields import Seconds, Words

_ORIGIN = re.compile(r"(https?)://([a-z0-9._-]+|\[[0-9a-f:]+\])(:[0-9]{1,5})?/?")


def _as_origin(url: str) -> str:
    """As a browser writes it: in lower case, without a default port."""
    if not (match := _ORIGIN.fullmatch(url.lower())):
        raise ValueError("write a scheme and a host with no path, such as https://example.com")
    scheme, hostname, port = match.groups("")
    is_default = (scheme, port) in (("http", ":80"), ("https", ":443"))
    return f"{scheme}://{hostname}{'' if is_default else port}"


class GatewaySettings(BaseModel):
    http_port: int = 5072
    # The address that browsers use, such as https://tallytree.example.com.
    public_url: str | None = None
    # Other sites whose pages may call the API.
    http_origins: Words = ()
    http_keep_alive_seconds: Seconds = 10
    # How long a browser stays signed in.
    session_seconds: Seconds = 12 * 60 * 60
    oidc_client_id: str | None = None
    oidc_client_secret: SecretStr | None = None
    oidc_scopes: Words = ("openid", "profile", "email")

    @field_validator("public_url")
    @classmethod
    def _one_origin(cls, url: str | None) -> str | None:
        return url and _as_origin(url)

    @field_validator("http_origins")
    @classmethod
    def _origins(cls, urls: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(map(_as_origin, urls))
