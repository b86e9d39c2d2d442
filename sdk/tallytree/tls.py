"""The certificates that one end of a connection shows and trusts."""

import ssl
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from tallytree.errors import InvalidArgument


class Pems(NamedTuple):
    authorities: bytes | None
    key: bytes | None
    certificate: bytes | None


@dataclass(frozen=True, kw_only=True)
class Tls:
    """PEM files. They are read again when they change."""

    # Who may vouch for the other end. Unset means the public authorities.
    ca_file: str | Path | None = None
    # Shown to a server that asks for a certificate.
    cert_file: str | Path | None = None
    key_file: str | Path | None = None
    # The name to expect in the server's certificate, if not the one in its address.
    server_name: str | None = None

    def read(self) -> Pems:
        return Pems(*map(_read, (self.ca_file, self.key_file, self.cert_file)))

    def load(self) -> Pems:
        """Read the files and check them, because gRPC would only fail each handshake."""
        if bool(self.cert_file) != bool(self.key_file):
            raise _invalid("A TLS certificate and its key go together: give both files.")
        pems = self.read()
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        try:
            if self.ca_file:
                context.load_verify_locations(Path(self.ca_file).expanduser())
        except OSError:
            raise _invalid(f"{self.ca_file} holds no certificate. Give a PEM file.") from None
        try:
            if self.cert_file and self.key_file:
                paths = Path(self.cert_file).expanduser(), Path(self.key_file).expanduser()
                context.load_cert_chain(*paths, password=lambda: "")
        except OSError:
            raise _invalid(
                f"{self.cert_file} and {self.key_file} are not a certificate and its key. "
                "Give PEM files, and a key without a password."
            ) from None
        return pems

    def renewed(self, known: Pems) -> Pems | None:
        """What the files hold if that has changed and is usable, as a half-made change is not."""
        try:
            return self.load() if self.read() != known else None
        except InvalidArgument:
            return None


def _read(path: str | Path | None) -> bytes | None:
    try:
        return Path(path).expanduser().read_bytes() if path else None
    except OSError as failure:
        raise _invalid(f"Can't read {path}: {failure.strerror}. Check the TLS settings.") from None


def _invalid(message: str) -> InvalidArgument:
    return InvalidArgument("INVALID_TLS_FILE", message)
