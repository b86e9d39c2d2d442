"""Files in and out: data to ask about, and a conversation's attachments."""

import re
from collections.abc import AsyncIterator
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Query, Request, Response

from tallytree.attachments import IMAGE_SUFFIXES
from tallytree.orchestrator.v1.orchestrator_pb2 import GetAttachmentRequest
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree_gateway.dependencies import Caller
from tallytree_gateway.proto_json import to_dict
from tallytree_gateway.shapes.common import Shape

router = APIRouter(tags=["Files"])

_CHUNK_BYTES = 256 * 1024
_BYTES = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


class UploadOptions(Shape):
    file_name: str
    """Its ending says what the file is."""
    name: str = ""
    """A name for the source. The default is made from the file's."""
    replace: bool = False
    """Takes the place of an earlier upload of that name, and keeps its pages."""
    date_order: str = ""
    """`dmy`, `mdy` or `ymd`, if the file leaves it open."""
    decimal_separator: str = ""
    encoding: str = ""
    delimiter: str = ""


@router.post(
    "/api/uploads",
    summary="Upload a file to ask about",
    response_description="The source, as `sqlgen.proto` describes it.",
    openapi_extra={"requestBody": {"content": _BYTES}},
)
async def upload(
    options: Annotated[UploadOptions, Query()], request: Request, caller: Caller
) -> dict[str, Any]:
    """The body is the file itself. Sending it again is safe."""
    header = pb.UploadHeader(
        file_name=options.file_name,
        name=options.name,
        replace=options.replace,
        size_bytes=min(int(request.headers.get("content-length", 0)), 2**63 - 1),
        file_options=pb.FileOptions(**options.model_dump(exclude={"file_name", "name", "replace"})),
    )
    return to_dict((await caller.sqlgen.UploadSource(_parts(header, request))).source)


async def _parts(
    header: pb.UploadHeader, request: Request
) -> AsyncIterator[pb.UploadSourceRequest]:
    yield pb.UploadSourceRequest(header=header)
    async for received in request.stream():
        for start in range(0, len(received), _CHUNK_BYTES):
            yield pb.UploadSourceRequest(chunk=received[start : start + _CHUNK_BYTES])
    yield pb.UploadSourceRequest(end=True)


@router.get(
    "/api/attachments/{attachment_id}",
    summary="Download an attachment",
    response_class=Response,
    responses={200: {"description": "The file.", "content": _BYTES | {"image/*": {}}}},
)
async def get_attachment(attachment_id: str, caller: Caller) -> Response:
    """A picture is shown. Anything else is only offered for saving, whatever it claims to be."""
    request = GetAttachmentRequest(attachment_id=attachment_id)
    parts = [part async for part in caller.orchestrator.GetAttachment(request)]
    file = parts[0].attachment
    is_picture = file.media_type in IMAGE_SUFFIXES
    plain_name = re.sub(r"[^A-Za-z0-9. _-]", "_", file.name)
    return Response(
        b"".join(part.content for part in parts),
        media_type=file.media_type if is_picture else "application/octet-stream",
        headers={
            "Content-Disposition": f"{'inline' if is_picture else 'attachment'}; "
            f"filename=\"{plain_name}\"; filename*=UTF-8''{quote(file.name, safe='')}",
            "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'; sandbox",
        },
    )
