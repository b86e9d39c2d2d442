"""OIDC tokens, from a provider on loopback."""

import asyncio
import time

import jwt
import pytest

from tallytree import errors
from tests.access.servers import serving, who
from tests.support.errors import fails_with
from tests.support.keys import make_key
from tests.support.oidc import OidcProvider


@pytest.fixture
def provider():
    with OidcProvider() as provider:
        yield provider


async def test_claims_become_a_principal_as_the_settings_say(tmp_path, provider):
    settings = provider.settings | {
        "sign_in": "key,oidc",
        "oidc_user_claim": "email",
        "oidc_tenant_claim": "https://example.com/org",
        "oidc_roles_claim": "realm.roles",
        "oidc_attribute_claims": "region,store=work.stores,absent",
        "oidc_operator_role": "admins",
    }
    claims = {
        "email": "ann@example.com",
        "https://example.com/org": "acme",
        "realm": {"roles": ["admins", *(f"group-{n:030}" for n in range(250))]},
        "region": "север",
        "work": {"stores": [7, 9]},
    }
    async with serving(tmp_path, **settings) as address:
        me = await who(address, provider.token(**claims), user="ben")
        assert (me.user, me.tenant, me.credential) == ("ann@example.com", "acme", "oidc")
        assert (len(me.roles), me.roles[-1]) == (252, "operator")
        pairs = [(each.name, each.value) for each in me.attributes]
        assert pairs == [("region", "север"), ("store", "7"), ("store", "9")]
        assert me.expire_time.seconds > time.time()

        namesake = provider.token(**claims | {"realm": {"roles": ["operator", "night"]}})
        assert (await who(address, namesake)).roles == ["night"]
        for fault in ({"email_verified": False}, {"https://example.com/org": None}):
            with fails_with(errors.Unauthenticated, "INVALID_TOKEN"):
                await who(address, provider.token(**claims | fault))
        assert (await who(address, make_key(tmp_path, "cy"))).user == "cy"


async def test_only_the_providers_own_current_tokens_pass(tmp_path, provider):
    claims = jwt.decode(provider.token(), options={"verify_signature": False})
    headers = {"kid": provider.key_id}
    head, _, signature = provider.token().split(".")
    refused = {
        "another application": [provider.token(aud="other")],
        "another provider": [provider.token(iss=provider.issuer + "/other")],
        "in the future": [provider.token(nbf=time.time() + 3600)],
        "claim": [provider.token(**{name: None}) for name in ("exp", "aud", "sub")],
        "don't fit": [provider.token("x" * 200), provider.token("a\nb")],
        "own users": [provider.token("local"), provider.token("local:nightly")],
        "public-key": [
            jwt.encode(claims, "shared" * 9, "HS256", headers),
            jwt.encode(claims, None, "none", headers),
        ],
        "did not sign": [f"{head}.{provider.token('ben').split('.')[1]}.{signature}"],
        "malformed": ["a.b.c", "..", provider.token(exp="never")],
    }
    async with serving(tmp_path, **provider.settings) as address:
        assert (await who(address, provider.token(aud=["other", "tallytree"]))).user == "ann"
        for saying, tokens in refused.items():
            for token in tokens:
                with fails_with(errors.Unauthenticated, "INVALID_TOKEN", saying):
                    await who(address, token)
        with fails_with(errors.Unauthenticated, "TOKEN_EXPIRED"):
            await who(address, provider.token(exp=time.time() - 120))
        with fails_with(errors.Unauthenticated, "INVALID_TOKEN", "takes an OIDC token"):
            await who(address, make_key(tmp_path, "ann"))


async def test_the_provider_is_not_asked_for_every_token(tmp_path, provider):
    with OidcProvider() as other:
        unknown = other.token(iss=provider.issuer)
    async with serving(tmp_path, **provider.settings) as address:
        await asyncio.gather(*(who(address, provider.token()) for _ in range(10)))
        assert provider.requests["/jwks"] == 1
        for _ in range(20):
            with fails_with(errors.Unauthenticated, "INVALID_TOKEN"):
                await who(address, unknown)
    assert provider.requests["/jwks"] < 10


async def test_keys_rotate_and_outlast_an_outage(tmp_path, provider):
    async def later(token):
        await asyncio.sleep(0.02)
        return await who(address, token)

    provider.down = True
    async with serving(tmp_path, **provider.settings, oidc_refresh_seconds=0.01) as address:
        with fails_with(errors.Unavailable, "SIGN_IN_UNAVAILABLE"):
            await later(provider.token())
        provider.down = False
        for algorithm in ("ES256", "EdDSA"):
            retired = provider.token()
            provider.rotate(algorithm, keep_old=False)
            assert (await later(provider.token())).user == "ann"
            with fails_with(errors.Unauthenticated, "INVALID_TOKEN"):
                await later(retired)
        provider.down = True
        for _ in range(3):
            assert (await later(provider.token())).user == "ann"


async def test_a_provider_that_has_another_name_is_not_believed(tmp_path, provider):
    issuer = provider.issuer + "/"
    async with serving(tmp_path, **provider.settings | {"oidc_issuer": issuer}) as address:
        with fails_with(errors.Unavailable, "SIGN_IN_UNAVAILABLE"):
            await who(address, provider.token(iss=issuer))
