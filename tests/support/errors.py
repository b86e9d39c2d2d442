from contextlib import contextmanager

import pytest


@contextmanager
def fails_with(kind, reason, saying=None):
    """Expect this error class and stable reason, and a message that matches `saying`."""
    with pytest.raises(kind, match=saying) as caught:
        yield caught
    assert caught.value.reason == reason
