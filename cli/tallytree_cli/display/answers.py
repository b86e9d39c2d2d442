"""A run on the terminal: its progress and prose as they come, then its SQL and rows."""

from collections.abc import Iterable
from pathlib import Path

from rich.text import Text

from tallytree import Answer
from tallytree.orchestrator.v1.orchestrator_pb2 import RunEvent
from tallytree_cli.display.progress import Progress
from tallytree_cli.display.tables import show_preview
from tallytree_cli.display.terminal import complain, console, note, one_line, printable, say


class RunDisplay:
    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._prose = ""
        self._mid_line = False

    def follow(self, event: RunEvent) -> None:
        if event.content_delta.replace and self._prose:
            self.end_line()
            self._prose = ""
            note("· Disregard the text above; the reply starts again.")
        if text := event.content_delta.text:
            self._progress.clear()
            # Only a piece that begins a line knows where the line will end.
            say(text, end="", wrap=not self._mid_line)
            self._prose += text
            self._mid_line = not text.endswith("\n")
        elif not self._prose:
            # On a terminal, later progress would land inside the reply.
            self._progress.follow(event)

    def end_line(self) -> None:
        if self._mid_line:
            say()
        self._mid_line = False

    def finish(self, answer: Answer) -> None:
        if answer.status == "error":
            self.end_line()
            complain(answer.reply)
            return
        self._finish_reply(answer.reply)
        _show_questions(answer)
        _show_results(answer)
        _show_explanation(answer)

    def _finish_reply(self, reply: str) -> None:
        """What was streamed is usually the whole reply, but a step that ran again may differ."""
        if self._prose.strip() == reply.strip():
            self.end_line()
        elif reply.startswith(self._prose):
            say(reply.removeprefix(self._prose))
        else:
            self.end_line()
            say(reply, wrap=True)


def show_saved(paths: Iterable[Path]) -> None:
    for path in paths:
        say(f"Saved {path}")


def _show_questions(answer: Answer) -> None:
    for question in answer.questions:
        if question.text not in answer.reply:
            say(question.text)
        lines = [f"{number}. {option}" for number, option in enumerate(question.options, 1)]
        if not all(line in answer.reply for line in lines):
            for line in lines:
                say(f"  {one_line(line)}")


def _show_results(answer: Answer) -> None:
    components = (answer.page or {}).get("components", ())
    titles = {component["id"]: component.get("title") for component in components}
    for result in answer.results:
        say()
        if len(answer.results) > 1:
            say(one_line(titles.get(result.component_id) or result.component_id), "bold")
        say(_highlighted(printable(result.sql)))
        say()
        show_preview(result)
    if short_id := answer.page_id[:8]:
        say()
        say(f"Saved as page {short_id}: tallytree page query {short_id}", "dim")


def _show_explanation(answer: Answer) -> None:
    if answer.explanation:
        say()
        say("How it was read", "bold")
        for line in answer.explanation:
            say(f"  {line}")


def _highlighted(sql: str) -> Text:
    if not console().is_terminal:
        return Text(sql)
    from rich.syntax import Syntax

    text = Syntax("", "sql", theme="ansi_dark", word_wrap=True).highlight(sql)
    text.rstrip()
    return text
