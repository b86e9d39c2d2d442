from tests.client.conftest import either

__all__ = ["either"]
