"""The access service, which every server hosts."""

from typing import Any

from tallytree.access.v1 import access_pb2 as pb
from tallytree.access.v1.access_pb2_grpc import AccessServiceServicer
from tallytree_runtime.identity import current_caller

FULL_NAME = pb.DESCRIPTOR.services_by_name["AccessService"].full_name


class AccessServicer(AccessServiceServicer):
    async def WhoAmI(self, request: pb.WhoAmIRequest, context: Any) -> pb.WhoAmIResponse:
        caller = current_caller()
        principal = caller.principal
        response = pb.WhoAmIResponse(
            user=principal.subject,
            tenant=principal.tenant,
            roles=sorted(principal.roles),
            attributes=[pb.Attribute(name=n, value=v) for n, v in sorted(principal.attributes)],
            credential=caller.credential,
        )
        if caller.expires:
            response.expire_time.FromDatetime(caller.expires)
        return response
