"""The HTTP gateway and the web console."""

from pydantic import BaseModel, SecretStr


class GatewaySettings(BaseModel):
    http_port: int = 5072
    # The address that browsers use, such as https://tallytree.example.com.
    public_url: str | None = None
    oidc_client_id: str | None = None
    oidc_client_secret: SecretStr | None = None
