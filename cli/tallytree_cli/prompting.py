"""Asks at the terminal for what a run waits on."""

from collections.abc import Callable
from contextlib import suppress
from importlib import import_module

from tallytree import Answer, Client, RunStream, TallytreeError
from tallytree.errors import Unavailable
from tallytree_cli.display.terminal import complain, one_line, say


def prompt_for_inputs(
    client: Client, answer: Answer, show: Callable[[RunStream], Answer], *, questions: bool = False
) -> Answer:
    """Approvals, and questions too if wanted. Ctrl-C or Ctrl-D leaves the run waiting."""
    with suppress(ImportError):
        import_module("readline")  # Gives `input` editing, and lines of any length.
    while answer.approvals or (questions and answer.questions):
        if questions and answer.questions:
            input_id, label = answer.questions[0].input_id, "option"
        else:
            input_id, label = answer.approvals[0].input_id, answer.approvals[0].action
            label += f" {input_id[:8]}" if len(answer.approvals) > 1 else ""
        try:
            say()
            rest = client.respond(answer.run_id, input(f"{one_line(label)}> "), input_id=input_id)
        except (EOFError, KeyboardInterrupt):
            break
        except UnicodeDecodeError:
            complain("That line is not valid text in this terminal's encoding.")
        except TallytreeError as error:
            if error.reason == "INPUT_NOT_PENDING" or isinstance(error, Unavailable):
                raise
            complain(error.message)
        else:
            answer = show(rest)
    return answer
