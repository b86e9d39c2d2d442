"""Exit codes, and failures in the shape of an answer."""

from enum import IntEnum

from tallytree import Answer, Problem
from tallytree.errors import InvalidArgument, TallytreeError


class ExitCode(IntEnum):
    DONE = 0
    FAILED = 1
    BAD_USAGE = 2
    NOT_ANSWERED = 3
    INTERRUPTED = 130


def exit_code_of_answer(answer: Answer) -> ExitCode:
    if answer.status == "error":
        return ExitCode.FAILED
    return ExitCode.DONE if answer.status == "answered" else ExitCode.NOT_ANSWERED


def exit_code_of_error(error: TallytreeError) -> ExitCode:
    mistyped = isinstance(error, InvalidArgument) or error.reason == "DATA_NOT_FOUND"
    return ExitCode.BAD_USAGE if mistyped else ExitCode.FAILED


def as_answer(error: TallytreeError) -> Answer:
    problem = Problem(code=error.code, reason=error.reason, message=error.message)
    return Answer(status="error", reply=error.message, problem=problem)
