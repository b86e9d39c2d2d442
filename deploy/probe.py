#!/usr/bin/env python
"""A container's health check, for engines that have no probes of their own: probe.py grpc|http."""

import os
import sys

_SECONDS = 5


def is_serving() -> bool:
    import grpc
    from grpc_health.v1 import health_pb2, health_pb2_grpc

    address = f"127.0.0.1:{os.environ['TALLYTREE_HEALTH_PORT']}"
    with grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as channel:
        check = health_pb2_grpc.HealthStub(channel).Check
        reply = check(health_pb2.HealthCheckRequest(), timeout=_SECONDS)
    return reply.status == health_pb2.HealthCheckResponse.SERVING


def is_ready() -> bool:
    from http.client import HTTPConnection

    connection = HTTPConnection("127.0.0.1", int(os.environ["TALLYTREE_HTTP_PORT"]), _SECONDS)
    connection.request("GET", "/ready")
    return connection.getresponse().status == 200


if __name__ == "__main__":
    sys.exit(not {"grpc": is_serving, "http": is_ready}[sys.argv[1]]())
