"""The RPC that takes a file."""

from collections.abc import AsyncIterator

from tallytree.errors import InvalidArgument
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree_runtime.identity import current_principal
from tallytree_runtime.interceptor import Context
from tallytree_sqlgen.rpc.catalogs import options_from_proto, source_to_proto
from tallytree_sqlgen.uploads.receiving import Delivery, Uploads

Parts = AsyncIterator[pb.UploadSourceRequest]


class UploadCalls:
    _uploads: Uploads

    async def UploadSource(
        self, request_iterator: Parts, context: Context
    ) -> pb.UploadSourceResponse:
        parts = aiter(request_iterator)
        first = await anext(parts, None)
        if first is None or not first.HasField("header") or first.header.size_bytes < 0:
            raise _malformed()
        header = first.header
        options = (
            options_from_proto(header.file_options) if header.file_options.ByteSize() else None
        )
        delivery = Delivery(
            header.file_name, header.name, options, header.size_bytes, header.replace
        )
        chunks = _chunks(parts, header.size_bytes)
        source = await self._uploads.receive(current_principal(), delivery, chunks)
        return pb.UploadSourceResponse(source=source_to_proto(source))


async def _chunks(parts: Parts, promised: int) -> AsyncIterator[bytes]:
    """A stream that was cut can look as if it had ended, and half a CSV file is a CSV file."""
    size, has_ended = 0, False
    async for part in parts:
        if has_ended or part.HasField("header"):
            raise _malformed()
        size, has_ended = size + len(part.chunk), part.end
        if 0 < promised < size:
            break
        yield part.chunk
    if size != promised if promised else size and not has_ended:
        raise InvalidArgument(
            "UPLOAD_INCOMPLETE",
            f"The file did not arrive whole: {size:,} bytes came, "
            + (f"not {promised:,}." if promised else "with no mark of their end.")
            + " Send it again.",
        )


def _malformed() -> InvalidArgument:
    return InvalidArgument(
        "INVALID_UPLOAD", "Send one header, with the file's size, and then its bytes in chunks."
    )
