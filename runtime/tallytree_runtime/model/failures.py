"""What a server's error answer means."""

import random
import re

from tallytree.errors import TallytreeError
from tallytree_runtime.model.endpoint import Endpoint

_OVERFLOW = re.compile(
    r"context.?(size|length|window)|prompt is too long|input length|input tokens exceed",
    re.IGNORECASE,
)
_LONGEST_PAUSE_SECONDS = 20
RETRIES_WHEN_BUSY = 3


class Rejection(Exception):
    """`said` is for matching only: it may hold the key or the user's text."""

    def __init__(self, status: int, said: str, retry_after: str = "") -> None:
        super().__init__(status)
        self.status = status
        self.said = said
        self._retry_after = retry_after

    @property
    def is_overflow(self) -> bool:
        return self.status == 413 or (self.status != 429 and bool(_OVERFLOW.search(self.said)))

    @property
    def is_about_the_request(self) -> bool:
        return self.status in (400, 422) and not self.is_overflow

    @property
    def is_about_the_reply(self) -> bool:
        """The server could not read the model's tool call, which says nothing of the next one."""
        return self.status == 500 and bool(re.search(r"\bpars(e|ing)\b", self.said, re.IGNORECASE))

    @property
    def is_about_images(self) -> bool:
        named = re.search(r"image|vision|multi.?modal|mmproj", self.said, re.IGNORECASE)
        return self.status == 413 or (self.status in (400, 415, 422, 500) and bool(named))

    @property
    def is_passing(self) -> bool:
        busy = self.status in (408, 429) or self.status >= 500
        return busy and not self.is_overflow and "insufficient_quota" not in self.said

    def pause(self, retries_made: int) -> float:
        if re.fullmatch(r"[0-9]+(\.[0-9]+)?", self._retry_after):
            return min(float(self._retry_after), _LONGEST_PAUSE_SECONDS)
        return random.uniform(0.25, 0.5) * 2.0**retries_made

    def as_error(self, endpoint: Endpoint) -> TallytreeError:
        if self.is_overflow:
            return endpoint.prompt_too_long()
        if self.is_passing:
            return endpoint.unavailable(f"is busy or failing (HTTP {self.status})")
        return endpoint.refused(self.status)
