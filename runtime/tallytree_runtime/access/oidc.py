"""Checks an OIDC bearer token, and reads who it is from its claims."""

import json
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

import jwt

from tallytree.errors import InvalidArgument, Unauthenticated
from tallytree_runtime.access.provider import Provider
from tallytree_runtime.identity import DEFAULT_TENANT, OPERATOR, Caller, Principal
from tallytree_runtime.settings import Settings

# With a shared secret, whoever can check a token can also make one.
_KEY_TYPES = {
    **{f"{family}{bits}": "RSA" for family in ("RS", "PS") for bits in (256, 384, 512)},
    **{f"ES{bits}": "EC" for bits in (256, 384, 512)},
    "EdDSA": "OKP",
}
_CLOCK_SKEW_SECONDS = 60
# No token can pass for the holder of an API key whose user's name starts so.
_KEYS_ONLY = "local:"
_LAST_SECOND = datetime(9999, 1, 1, tzinfo=UTC).timestamp()
_FAULTS: dict[type[Exception], str] = {
    jwt.InvalidAudienceError: "it was issued for another application",
    jwt.InvalidIssuerError: "it is from another provider",
    jwt.ImmatureSignatureError: "it is dated in the future",
}


class OidcTokens:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.provider = Provider(settings)

    async def verify(self, token: str) -> Caller:
        try:
            claims = await self._signed_claims(token)
            principal = _principal(claims, self._settings)
        except jwt.ExpiredSignatureError:
            raise Unauthenticated(
                "TOKEN_EXPIRED", "The token has expired. Sign in again."
            ) from None
        except jwt.MissingRequiredClaimError as missing:
            raise _invalid(f'it has no "{missing.claim}" claim') from None
        except jwt.PyJWTError as fault:
            raise _invalid(_FAULTS.get(type(fault), "it is malformed")) from None
        except InvalidArgument as fault:
            raise _invalid(f"its claims don't fit. {fault.message.rstrip('.')}") from None
        expires = datetime.fromtimestamp(min(int(claims["exp"]), _LAST_SECOND), UTC)
        return Caller(principal, "oidc", expires)

    async def _signed_claims(self, token: str) -> dict[str, Any]:
        header = jwt.get_unverified_header(token)
        algorithm = str(header.get("alg"))
        if algorithm not in _KEY_TYPES:
            raise _invalid("it is not signed with a public-key algorithm")
        for key in await self.provider.signing_keys(header.get("kid")):
            if key["kty"] != _KEY_TYPES[algorithm] or key.get("alg", algorithm) != algorithm:
                continue
            try:
                return jwt.decode(
                    token,
                    jwt.PyJWK(key, algorithm),
                    algorithms=[algorithm],
                    issuer=self._settings.oidc_issuer,
                    audience=self._settings.oidc_audience,
                    leeway=_CLOCK_SKEW_SECONDS,
                    options={"require": ["exp", "iss", "aud"]},
                )
            except jwt.InvalidSignatureError:
                continue
        raise _invalid("the provider did not sign it")


def _principal(claims: Mapping[str, Any], settings: Settings) -> Principal:
    user = _only(claims, settings.oidc_user_claim)
    if user == settings.default_user or user.startswith(_KEYS_ONLY):
        raise _invalid(f"the name {user[:40]!r} is kept for this server's own users")
    if settings.oidc_user_claim == "email" and claims.get("email_verified") in (False, "false"):
        raise _invalid("its email address is not verified")
    tenant_claim = settings.oidc_tenant_claim
    tenant = _only(claims, tenant_claim) if tenant_claim else DEFAULT_TENANT
    granted = frozenset(_values(claims, settings.oidc_roles_claim))
    # A provider may have a role called "operator" that means something else.
    roles = granted | {OPERATOR} if settings.oidc_operator_role in granted else granted - {OPERATOR}
    attributes: set[tuple[str, str]] = set()
    for entry in settings.oidc_attribute_claims:
        name, _, claim = entry.partition("=")
        attributes |= {(name, value) for value in _values(claims, claim or name)}
    return Principal(tenant, user, roles, frozenset(attributes))


def _only(claims: Mapping[str, Any], path: str) -> str:
    if len(values := _values(claims, path)) != 1:
        raise _invalid(f'it needs one value in its "{path}" claim')
    return values[0]


def _values(claims: Mapping[str, Any], path: str) -> list[str]:
    """A claim by its whole name, which may be a URL, else by a path such as realm_access.roles."""
    found: Any = claims
    for step in [path] if path in claims else path.split("."):
        found = found.get(step) if isinstance(found, Mapping) else None
    return [
        value if isinstance(value, str) else json.dumps(value)
        for value in (found if isinstance(found, list) else [found])
        if isinstance(value, str | int | float) and value != ""
    ]


def _invalid(why: str) -> Unauthenticated:
    return Unauthenticated("INVALID_TOKEN", f"The token is not valid: {why}. Sign in again.")
