"""Stand-ins for the network between a client and its servers, on loopback."""

import asyncio
import socket
import struct
from contextlib import asynccontextmanager, suppress

from tests.access.servers import port_in


class Relay:
    """Passes connections on to a server, until `cut` drops those that are open."""

    def __init__(self, target):
        self._port = port_in(target)
        self._writers = []

    def cut(self):
        while self._writers:
            self._writers.pop().transport.abort()

    async def _pass_on(self, reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._port)
        self._writers += [writer, far_writer]
        await asyncio.gather(_copy(reader, far_writer), _copy(far_reader, writer))

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._pass_on, "127.0.0.1", 0)
        self.address = f"127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *exception):
        self._server.close()
        self.cut()


async def _copy(reader, writer):
    with suppress(OSError):
        while data := await reader.read(65536):
            writer.write(data)
    writer.close()


@asynccontextmanager
async def name_server(hosts):
    """Answers every name with what the list `hosts` holds at the time. Yields its address."""

    class Answering(asyncio.DatagramProtocol):
        def datagram_received(self, query, sender):
            question = query[12 : query.index(b"\0", 12) + 5]
            found = hosts if question[-4:-2] == b"\0\1" else []
            header = query[:2] + struct.pack(">5H", 0x8180, 1, len(found), 0, 0)
            record = struct.pack(">3HIH", 0xC00C, 1, 1, 0, 4)
            records = b"".join(record + socket.inet_aton(host) for host in found)
            transport.sendto(header + question + records, sender)

    loop = asyncio.get_running_loop()
    transport, _ = await loop.create_datagram_endpoint(Answering, ("127.0.0.1", 0))
    try:
        yield f"127.0.0.1:{transport.get_extra_info('sockname')[1]}"
    finally:
        transport.close()
