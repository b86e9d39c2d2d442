"""A file as the messages of an upload."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from tallytree.errors import InvalidArgument
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb

_CHUNK_BYTES = 500_000


@contextmanager
def upload_parts(path: Path, header: pb.UploadHeader) -> Iterator[Iterator[pb.UploadSourceRequest]]:
    try:
        if path.exists() and not path.is_file():
            raise _unreadable(path, "it is not an ordinary file. Upload one file at a time")
        log = Path(f"{path}-wal")
        if log.exists() and log.stat().st_size:
            raise _unreadable(path, f"its newest rows are in {log.name}. Close its program first")
        header.size_bytes = path.stat().st_size
        file = path.open("rb")
    except OSError as failure:
        raise _unreadable(path, failure.strerror) from None
    with file:
        yield _parts(file, header)


def _parts(file: BinaryIO, header: pb.UploadHeader) -> Iterator[pb.UploadSourceRequest]:
    yield pb.UploadSourceRequest(header=header)
    # The server may refuse, and the file be closed, while another thread is still sending.
    while not file.closed and (chunk := file.read(_CHUNK_BYTES)):
        yield pb.UploadSourceRequest(chunk=chunk)


def _unreadable(path: Path, why: str | None) -> InvalidArgument:
    return InvalidArgument("FILE_UNREADABLE", f"Can't upload {path}: {why}.")
