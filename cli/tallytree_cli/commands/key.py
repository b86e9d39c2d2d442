"""`key` and `whoami`. Keys are made in the keys file itself, so no server need be running."""

import re
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any

import typer

from tallytree.access.v1.access_pb2 import WhoAmIRequest
from tallytree_cli.commands.options import JsonOption, bad_usage
from tallytree_cli.connecting.client import connect
from tallytree_cli.display.listings import local_time, show_listing
from tallytree_cli.display.terminal import note, print_json, say
from tallytree_runtime.access.keys import Key, KeysFile
from tallytree_runtime.identity import DEFAULT_TENANT, Principal
from tallytree_runtime.settings import load_settings

app = typer.Typer(help="Make, list and revoke API keys, in this machine's keys file.")

_LIFETIME = re.compile(r"([0-9]+)([hd])")
_CREDENTIALS = {
    "none": "sign-in is off",
    "key": "by an API key",
    "oidc": "by an OIDC token",
    "service_key": "by the service key",
}
# The keys file's names, as every other command's JSON would have them.
_JSON_NAMES = {
    "key_id": "id",
    "created": "create_time",
    "expires": "expire_time",
    "revoked": "revoke_time",
}


@app.command()
def create(
    user: Annotated[str, typer.Argument(metavar="USER", help="Whose key it is.")],
    tenant: Annotated[
        str, typer.Option(metavar="NAME", help="Tenants share nothing that their users store.")
    ] = DEFAULT_TENANT,
    role: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Such as operator, or one that rules name. Repeat it."),
    ] = None,
    attribute: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="For row rules, such as region=north. Repeat it."),
    ] = None,
    expires: Annotated[
        str | None,
        typer.Option(metavar="WHEN", help="90d, 12h, or a date or time in UTC. By default, never."),
    ] = None,
    remark: Annotated[str, typer.Option("--note", metavar="TEXT", help="What it is for.")] = "",
    as_json: JsonOption = False,
) -> None:
    """Make a key and print it, this once."""
    if any(name != name.strip() for name in (user, tenant)):
        raise bad_usage("A user's or a tenant's name can't begin or end with a space.")
    roles = frozenset(map(_role, role or ()))
    principal = Principal(tenant, user, roles, frozenset(map(_attribute, attribute or ())))
    settings = load_settings()
    keys = KeysFile(settings)
    until = None if expires is None else _expiry(expires)
    secret, key = keys.create(principal, expires=until, note=remark)
    if as_json:
        print_json({"key": secret, **_to_json(key)})
    else:
        say(secret)
        note(f"Give it to {user}, for TALLYTREE_TOKEN. It can't be shown again.")
        note(f"Its id is {key.key_id}, in {keys.path}.")
    if "key" not in settings.sign_in:
        note("Servers take keys only with TALLYTREE_SIGN_IN=key.")


@app.command("list")
def list_all(as_json: JsonOption = False) -> None:
    """List the keys, oldest first."""
    keys = KeysFile(load_settings()).read()
    if as_json:
        print_json({"keys": [_to_json(key) for key in keys]})
    elif not keys:
        note("There are no keys. Make one with `tallytree key create USER`.")
    else:
        rows = [[key.key_id, _holder(key.principal), _state(key), _details(key)] for key in keys]
        show_listing(["ID", "USER", "STATE", "DETAILS"], rows, cut_last=False)


@app.command()
def revoke(
    reference: Annotated[
        str, typer.Argument(metavar="ID", help="As `key list` shows it, its start, or the key.")
    ],
    as_json: JsonOption = False,
) -> None:
    """Stop a key from working. What its user has stored stays."""
    key = KeysFile(load_settings()).revoke(reference.strip())
    if as_json:
        print_json(_to_json(key))
    else:
        say(f"Revoked {key.key_id}, a key of {_holder(key.principal)}.")


def whoami(as_json: JsonOption = False) -> None:
    """Show who the server takes you for."""
    with connect([]) as client:
        me = client.access.WhoAmI(WhoAmIRequest())
    pairs = frozenset((each.name, each.value) for each in me.attributes)
    principal = Principal(me.tenant, me.user, frozenset(me.roles), pairs)
    expires = me.HasField("expire_time")
    if as_json:
        print_json(
            {
                "user": me.user,
                "tenant": me.tenant,
                "roles": list(me.roles),
                "attributes": principal.attributes_by_name,
                "credential": me.credential,
                "expire_time": me.expire_time.ToJsonString() if expires else None,
            }
        )
        return
    until = f", until {local_time(me.expire_time)}" if expires else ""
    say(f"{_holder(principal)} ({_CREDENTIALS.get(me.credential, me.credential)}{until})")
    if rights := _rights(principal):
        say(rights)


def _role(name: str) -> str:
    if not name.strip():
        raise bad_usage("--role needs a name.")
    return name.strip()


def _attribute(text: str) -> tuple[str, str]:
    name, _, value = (part.strip() for part in text.partition("="))
    if not (name and value):
        raise bad_usage(f"--attribute takes NAME=VALUE, such as region=north, not {text!r}.")
    return name, value


def _expiry(text: str) -> datetime:
    now = datetime.now(UTC).replace(microsecond=0)
    try:
        if lifetime := _LIFETIME.fullmatch(text):
            moment = now + timedelta(hours=int(lifetime[1]) * (24 if lifetime[2] == "d" else 1))
        else:
            moment = datetime.fromisoformat(text)
            moment = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise bad_usage(f"--expires takes 90d, 12h or 2030-01-31, not {text!r}.") from None
    if moment <= now:
        raise bad_usage(f"--expires {text} is not in the future.")
    return moment


def _to_json(key: Key) -> dict[str, Any]:
    fields = key.model_dump(mode="json", exclude={"sha256"})
    return {_JSON_NAMES.get(name, name): fields[name] for name in fields} | {"state": key.state}


def _holder(principal: Principal) -> str:
    tenant = "" if principal.tenant == DEFAULT_TENANT else f" in {principal.tenant}"
    return principal.subject + tenant


def _state(key: Key) -> str:
    if key.state == "active" and key.expires:
        return f"until {key.expires.astimezone():%Y-%m-%d %H:%M}"
    return key.state


def _rights(principal: Principal) -> str:
    attributes = (f"{name}={value}" for name, value in sorted(principal.attributes))
    return ", ".join([*sorted(principal.roles), *attributes])


def _details(key: Key) -> str:
    return "; ".join(filter(None, [_rights(key.principal), key.note]))
