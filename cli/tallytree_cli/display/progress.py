"""A run's stages on standard error: one spinner on a terminal, and a line each anywhere else."""

from typing import Self

from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from tallytree.orchestrator.v1.orchestrator_pb2 import RunEvent
from tallytree_cli.display.terminal import console, note, one_line


class Progress:
    def __init__(self) -> None:
        self._stage = ""
        self._spinner = Spinner("dots", style="cyan")
        self._live = Live(
            self._spinner, console=console(stderr=True), transient=True, redirect_stdout=False
        )

    def follow(self, event: RunEvent) -> None:
        animated = self._live.console.is_interactive
        if stage := event.progress.text or event.progress.stage or event.node_started.node:
            self._stage = one_line(stage)
            if animated:
                self._spin(self._stage)
            else:
                note(f"· {self._stage}")
        elif animated and event.reasoning_delta.text:
            self._spin(f"{self._stage}: {one_line(event.reasoning_delta.text)}")

    def clear(self) -> None:
        """Call this before printing anything else."""
        self._live.stop()

    def _spin(self, text: str) -> None:
        self._spinner.update(text=Text(text, "dim"))
        self._live.start(refresh=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.clear()
