"""A chain's run on standard error: a line for each step that ends, above those still running."""

import time
from dataclasses import dataclass, field
from typing import Self

from rich.console import Group, RenderableType
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from tallytree.chains import Step, StepLog
from tallytree.orchestrator.v1.orchestrator_pb2 import RunEvent
from tallytree_cli.display.terminal import console, note, one_line

_MARKS = {
    "succeeded": ("✓", "green"),
    "failed": ("✗", "red"),
    "skipped": ("-", "dim"),
    "cancelled": ("✗", "yellow"),
}
_SHOWN_CHARACTERS = 60


@dataclass
class _Running:
    label: str
    since: float = field(default_factory=time.monotonic)
    spinner: Spinner = field(default_factory=lambda: Spinner("dots", style="cyan"))
    said: str = ""


class ChainView:
    """It may be entered again, to follow the same run after a pause."""

    def __init__(self) -> None:
        self.log = StepLog()
        self._running: dict[str, _Running] = {}
        self._live = Live(
            console=console(stderr=True),
            get_renderable=self._draw,
            transient=True,
            redirect_stdout=False,
        )

    def follow(self, event: RunEvent) -> None:
        if step := self.log.add(event):
            self._running.pop(step.node, None)
            mark, style = _MARKS[step.status]
            label = _label(step.node, step.iteration, step.attempt)
            note(f"{mark} {label}  {_outcome(step)}", style)
        elif node := event.node_started.node:
            started = event.node_started
            self._running[node] = _Running(_label(node, started.iteration, started.attempt))
        elif running := self._running.get(event.node_delta.node):
            delta = event.node_delta
            running.said = ("" if delta.replace else running.said) + delta.text

    def _draw(self) -> RenderableType:
        # The display's own thread calls this, so it works on a copy.
        running = list(self._running.values())
        for each in running:
            seconds, said = time.monotonic() - each.since, one_line(each.said)[-_SHOWN_CHARACTERS:]
            each.spinner.update(
                text=Text.assemble(each.label, (f"  {seconds:.0f} s  {said}", "dim"))
            )
        return (
            Group(*(each.spinner for each in running)) if running else Spinner("dots", style="dim")
        )

    def __enter__(self) -> Self:
        if self._live.console.is_interactive:
            self._live.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._live.stop()


def _label(node: str, iteration: int, attempt: int) -> str:
    return node + (f" #{iteration}" if iteration > 1 else "") + (f", try {attempt}" * (attempt > 1))


def _outcome(step: Step) -> str:
    if step.status == "succeeded":
        return f"{step.ended_ms - step.started_ms:,} ms"
    return one_line(step.error) if step.status == "failed" else step.status
