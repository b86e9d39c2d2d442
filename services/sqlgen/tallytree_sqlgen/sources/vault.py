"""Encrypts the database URLs that are stored, if the settings give a key."""

import base64
import hashlib
from contextlib import suppress

from cryptography.fernet import Fernet, InvalidToken

from tallytree_runtime.settings import Settings

# No URL starts so.
SEALED = "sealed.v1."


class Vault:
    def __init__(self, settings: Settings) -> None:
        secrets = settings.source_key, settings.spare_source_key
        keys = [secret and _fernet(secret.get_secret_value()) for secret in secrets]
        self._key = keys[0]
        self._readers = [key for key in keys if key]

    def seal(self, url: str) -> str:
        if not self._key or url.startswith(SEALED):
            return url
        return SEALED + self._key.encrypt(url.encode()).decode()

    def unseal(self, stored: str) -> str:
        """What no key opens stays sealed, so that its source can still be listed and removed."""
        return next(filter(None, (_opened(stored, key) for key in self._readers)), stored)

    def renewed(self, stored: str) -> str:
        """The same text, if it is under the present key already or can't be brought under it."""
        if not self._key or _opened(stored, self._key):
            return stored
        return self.seal(self.unseal(stored))


def _fernet(secret: str) -> Fernet:
    digest = hashlib.sha256(b"tallytree source key\0" + secret.encode()).digest()
    return Fernet(base64.urlsafe_b64encode(digest))


def _opened(stored: str, key: Fernet) -> str | None:
    if stored.startswith(SEALED):
        with suppress(InvalidToken):
            return key.decrypt(stored.removeprefix(SEALED)).decode()
    return None
