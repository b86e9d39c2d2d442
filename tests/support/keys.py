"""API keys for a home whose server has `sign_in="key"`."""

from tallytree_runtime.access.keys import KeysFile
from tallytree_runtime.identity import DEFAULT_TENANT, Principal
from tallytree_runtime.settings import Settings


def make_key(home, user, *, tenant=DEFAULT_TENANT, roles=(), attributes=(), expires=None):
    """The key itself. `attributes` is a mapping, or pairs."""
    pairs = attributes.items() if isinstance(attributes, dict) else attributes
    principal = Principal(tenant, user, frozenset(roles), frozenset(pairs))
    return keys_of(home).create(principal, expires=expires)[0]


def keys_of(home):
    return KeysFile(Settings(_env_file=None, home=home))
