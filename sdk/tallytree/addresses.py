"""Where a service is: HOST:PORT, or several of them with commas between."""

import ipaddress

from tallytree.errors import InvalidArgument


def split_addresses(addresses: str) -> list[str]:
    return [address.strip() for address in addresses.split(",")]


def hosts_of(addresses: str) -> list[str]:
    return [address.rpartition(":")[0].strip("[]") for address in split_addresses(addresses)]


def join_address(hostname: str, port: int) -> str:
    return f"[{hostname}]:{port}" if ":" in hostname else f"{hostname}:{port}"


def is_loopback(hostname: str) -> bool:
    try:
        return ipaddress.ip_address(hostname.strip("[]")).is_loopback
    except ValueError:
        return hostname == "localhost"


def is_local(addresses: str) -> bool:
    return all(map(is_loopback, hosts_of(addresses)))


def port_of(addresses: str, setting: str) -> int:
    """The first address's port, once all have been checked."""
    ports = []
    for address in split_addresses(addresses):
        hostname, _, port = address.rpartition(":")
        if not (hostname and "/" not in hostname and port.isdecimal() and 0 < int(port) < 65536):
            raise InvalidArgument(
                "INVALID_SETTING",
                f"{setting} is not valid: write HOST:PORT, such as 127.0.0.1:50051.",
            )
        ports.append(int(port))
    return ports[0]
