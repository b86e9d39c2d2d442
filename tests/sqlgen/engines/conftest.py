from tests.support.databases import databases

__all__ = ["databases"]
