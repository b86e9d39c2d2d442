"""Which web requests may follow HTTP_PROXY and its like."""

from urllib.parse import urlsplit

from tallytree.addresses import is_loopback


def may_use_proxy(url: str) -> bool:
    """A proxy must not carry off what is meant for this machine."""
    return not is_loopback(urlsplit(url).hostname or "")
