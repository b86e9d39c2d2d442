"""The errors that services raise and clients catch. One class stands for one gRPC status."""

from typing import ClassVar


class TallytreeError(Exception):
    """A failure with a sentence for people and a stable `reason` for programs."""

    code: ClassVar[str] = "UNKNOWN"

    def __init__(self, reason: str, message: str, /, **facts: str) -> None:
        super().__init__(reason, message)
        self.reason = reason
        self.message = message
        self.facts = facts

    def __str__(self) -> str:
        return self.message


class InvalidArgument(TallytreeError):
    """The request is wrong, whatever the server holds."""

    code = "INVALID_ARGUMENT"


class NotFound(TallytreeError):
    """There is no such thing, or it is another user's."""

    code = "NOT_FOUND"


class AlreadyExists(TallytreeError):
    code = "ALREADY_EXISTS"


class FailedPrecondition(TallytreeError):
    """The request is well formed, but something has to change before it can work."""

    code = "FAILED_PRECONDITION"


class OutOfRange(TallytreeError):
    code = "OUT_OF_RANGE"


class Unauthenticated(TallytreeError):
    code = "UNAUTHENTICATED"


class PermissionDenied(TallytreeError):
    code = "PERMISSION_DENIED"


class ResourceExhausted(TallytreeError):
    code = "RESOURCE_EXHAUSTED"


class Unavailable(TallytreeError):
    """Something is down or busy. Trying again later may work."""

    code = "UNAVAILABLE"


class DeadlineExceeded(TallytreeError):
    code = "DEADLINE_EXCEEDED"


class Cancelled(TallytreeError):
    code = "CANCELLED"


class Unimplemented(TallytreeError):
    code = "UNIMPLEMENTED"


class Internal(TallytreeError):
    """A fault of Tallytree's own. The server's log has the details."""

    code = "INTERNAL"


_BY_CODE = {kind.code: kind for kind in TallytreeError.__subclasses__()}


def error_class(code: str) -> type[TallytreeError]:
    """The class for a gRPC status name, such as "NOT_FOUND"."""
    return _BY_CODE.get(code, TallytreeError)
