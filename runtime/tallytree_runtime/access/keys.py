"""API keys. The keys file holds who each one is, and only a hash of the key itself."""

import hashlib
import os
import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from filelock import FileLock
from pydantic import AwareDatetime, BaseModel, ConfigDict, ValidationError

from tallytree.errors import FailedPrecondition, InvalidArgument, NotFound
from tallytree_runtime.home import prepare_home
from tallytree_runtime.identity import Principal
from tallytree_runtime.ids import new_id
from tallytree_runtime.settings import Settings
from tallytree_runtime.whole_files import replacing

KEY_PREFIX = "ttk_"


class Key(BaseModel):
    # A misspelt "expires" must not pass for a key that never does.
    model_config = ConfigDict(extra="forbid")

    key_id: str
    sha256: str
    user: str
    tenant: str
    roles: list[str] = []
    attributes: dict[str, list[str]] = {}
    note: str = ""
    created: AwareDatetime
    expires: AwareDatetime | None = None
    revoked: AwareDatetime | None = None

    @property
    def principal(self) -> Principal:
        pairs = ((name, value) for name, values in self.attributes.items() for value in values)
        return Principal(self.tenant, self.user, frozenset(self.roles), frozenset(pairs))

    @property
    def state(self) -> Literal["active", "expired", "revoked"]:
        if self.revoked:
            return "revoked"
        return "expired" if self.expires and self.expires <= datetime.now(UTC) else "active"


class _Contents(BaseModel):
    version: Literal[1]
    keys: list[Key]


class KeysFile:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.path = settings.keys_file or settings.home / "keys.json"
        self._stamp: tuple[int, ...] | None = None
        self._by_hash: dict[str, Key] = {}

    def find(self, secret: str) -> Key | None:
        """The key as the file has it at this moment. The file is parsed only when it changed."""
        stamp = self._current_stamp()
        if stamp != self._stamp:
            self._by_hash = {key.sha256: key for key in self.read()}
            self._stamp = stamp
        return self._by_hash.get(_hashed(secret))

    def read(self) -> list[Key]:
        try:
            return _Contents.model_validate_json(self.path.read_bytes()).keys
        except FileNotFoundError:
            return []
        except OSError as failure:
            raise self._unusable(failure.strerror) from None
        except ValidationError as invalid:
            problem = invalid.errors()[0]
            if problem["loc"] == ("version",):
                raise self._unusable("it is not a keys file of version 1") from None
            where = ".".join(map(str, problem["loc"]))
            raise self._unusable(f"{where} {problem['msg']}".strip()) from None

    def create(
        self, principal: Principal, *, expires: datetime | None = None, note: str = ""
    ) -> tuple[str, Key]:
        """The secret, which is kept nowhere, and what is."""
        key_id = new_id()
        secret = f"{KEY_PREFIX}{key_id[:8]}_{secrets.token_hex(32)}"
        key = Key(
            key_id=key_id,
            sha256=_hashed(secret),
            user=principal.subject,
            tenant=principal.tenant,
            roles=sorted(principal.roles),
            attributes=principal.attributes_by_name,
            note=note,
            created=_now(),
            expires=expires,
        )
        with self._changing() as keys:
            keys.append(key)
        return secret, key

    def revoke(self, reference: str) -> Key:
        """Revoke the key whose id begins with `reference`, or that is `reference`."""
        with self._changing() as keys:
            found = [
                key
                for key in keys
                if key.sha256 == _hashed(reference)
                or (reference and key.key_id.startswith(reference))
            ]
            if not found:
                raise NotFound("KEY_NOT_FOUND", "There is no such key. See `tallytree key list`.")
            if len(found) > 1:
                raise InvalidArgument(
                    "AMBIGUOUS_KEY", f"Several keys' ids begin with {reference}. Give more of it."
                )
            found[0].revoked = found[0].revoked or _now()
        return found[0]

    @contextmanager
    def _changing(self) -> Iterator[list[Key]]:
        if not self._settings.keys_file:
            prepare_home(self._settings)
        path = self.path.resolve()
        try:
            with FileLock(f"{path}.lock"):
                keys = self.read()
                yield keys
                _replace(path, _Contents(version=1, keys=keys).model_dump_json(indent=2) + "\n")
        except OSError as failure:
            raise self._unusable(failure.strerror) from None

    def _current_stamp(self) -> tuple[int, ...]:
        try:
            facts = self.path.stat()
        except OSError as failure:
            return (failure.errno or 0,)
        return facts.st_ino, facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns

    def _unusable(self, why: str | None) -> FailedPrecondition:
        return FailedPrecondition(
            "KEYS_FILE_UNUSABLE",
            f"Can't use the keys in {self.path}: {why}. Mend it, or set TALLYTREE_KEYS_FILE.",
        )


def _replace(path: Path, text: str) -> None:
    """Servers see the old file or the new one, with the permissions that it had."""
    with replacing(path) as file:
        file.write(text.encode())
        with suppress(OSError, AttributeError):
            old, draft = path.stat(), Path(file.name)
            draft.chmod(stat.S_IMODE(old.st_mode))
            os.chown(draft, old.st_uid, old.st_gid)


def _hashed(secret: str) -> str:
    # A key is 256 random bits, so it needs neither salt nor a slow hash.
    return hashlib.sha256(secret.encode()).hexdigest()


def _now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)
