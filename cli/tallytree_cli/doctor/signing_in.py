"""Checks that this caller can sign in, and that others could."""

import asyncio
from datetime import UTC, datetime, timedelta

from tallytree import Client
from tallytree.access.v1.access_pb2 import WhoAmIRequest
from tallytree.errors import Unavailable
from tallytree_cli.display.terminal import counted
from tallytree_cli.doctor.findings import Verdict, failed, ok, warning
from tallytree_runtime.access.keys import KeysFile
from tallytree_runtime.access.provider import Provider
from tallytree_runtime.settings import Settings

_NOTICE = timedelta(days=7)
NEW_KEY = "Make a key with `tallytree key create USER` where the keys file is."
CHECK_ISSUER = (
    "Check that TALLYTREE_OIDC_ISSUER is exactly the `issuer` in the provider's "
    "/.well-known/openid-configuration, and that this machine can reach it."
)


def check_caller(client: Client) -> Verdict:
    me = client.access.WhoAmI(WhoAmIRequest())
    role = ", the operator" if "operator" in me.roles else ""
    message = f"It takes you for {me.user}{role}."
    if me.credential == "key" and me.HasField("expire_time"):
        end = me.expire_time.ToDatetime(UTC)
        if end - datetime.now(UTC) < _NOTICE:
            message += f" Your key expires at {end:%Y-%m-%d %H:%M} UTC."
            return warning("KEY_EXPIRING", message, NEW_KEY)
    return ok(message)


def check_keys(settings: Settings) -> Verdict:
    keys = KeysFile(settings)
    if active := sum(key.state == "active" for key in keys.read()):
        return ok(f"{keys.path} has {counted(active, 'active key')}.")
    return warning("NO_KEYS", f"{keys.path} has no active key.", NEW_KEY)


def check_provider(settings: Settings) -> Verdict:
    async def count_keys() -> int:
        provider = Provider(settings)
        try:
            return len(await provider.signing_keys(None))
        except Unavailable:
            return 0
        finally:
            await provider.close()

    if count := asyncio.run(count_keys()):
        return ok(f"It publishes {counted(count, 'signing key')}.")
    return failed("SIGN_IN_UNAVAILABLE", "Can't read the provider's signing keys.", CHECK_ISSUER)
