"""`doctor`."""

import os
import threading
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import wait
from contextlib import ExitStack
from dataclasses import asdict
from typing import Annotated

import typer
from rich.text import Text

from tallytree.errors import InvalidArgument
from tallytree_cli.commands.options import JsonOption
from tallytree_cli.display.terminal import counted, one_line, print_json, say
from tallytree_cli.doctor.findings import TIMED_OUT, Finding, failed, in_background
from tallytree_cli.outcomes import ExitCode
from tallytree_runtime.logs import configure_logging
from tallytree_runtime.settings import load_settings

_STYLES = {"ok": "green", "warning": "yellow", "failed": "bold red", "skipped": "dim"}
_INDENT = 9
_LAST_SECONDS = 5


def doctor(
    timeout: Annotated[
        float,
        typer.Option(
            metavar="SECONDS",
            min=1,
            max=3600,
            help="For each check. Models get four times as long.",
        ),
    ] = 30,
    as_json: JsonOption = False,
) -> ExitCode:
    """Check the settings, services, stores, sources and models, and say how to mend them."""
    findings, stack = [], ExitStack()
    try:
        for finding in _examine(timeout, stack):
            findings.append(finding)
            if not as_json:
                _show(finding)
    finally:
        closing = wait([in_background(stack.close)], timeout)
    counts = Counter(finding.verdict.status for finding in findings)
    if as_json:
        checks = [{"check": f.check, "subject": f.subject} | asdict(f.verdict) for f in findings]
        print_json({"ok": not counts["failed"], "checks": checks})
    else:
        broken = f"{counted(counts['failed'], 'check')} failed" if counts["failed"] else ""
        warned = f", with {counted(counts['warning'], 'warning')}" if counts["warning"] else ""
        say(f"\n{broken or 'Nothing is broken'}{warned}.", "bold")
    code = ExitCode.FAILED if counts["failed"] else ExitCode.DONE
    if closing.not_done or any(finding.verdict.reason == TIMED_OUT for finding in findings):
        # Python would wait at exit for a thread that is stuck in a driver.
        last_resort = threading.Timer(_LAST_SECONDS, os._exit, [code])
        last_resort.daemon = True
        last_resort.start()
    return code


def _examine(seconds: float, stack: ExitStack) -> Iterator[Finding]:
    from tallytree_cli.doctor.configuration import unknown_names
    from tallytree_cli.doctor.examination import SETTING_ADVICE, Examination
    from tallytree_cli.doctor.redacting import redacted, secrets_in

    yield from unknown_names()
    try:
        settings = load_settings()
    except InvalidArgument as error:
        yield Finding("settings", "", failed(error.reason, error.message, SETTING_ADVICE))
        return
    configure_logging(settings, "error")
    secrets = secrets_in(settings)
    for finding in Examination(settings, seconds, stack).findings():
        yield redacted(finding, secrets)


def _show(finding: Finding) -> None:
    verdict = finding.verdict
    what = one_line(f"{finding.check} {finding.subject}")
    status = (verdict.status.ljust(_INDENT), _STYLES[verdict.status])
    say(Text.assemble(status, (f"{what}: ", "bold"), one_line(verdict.message)))
    if verdict.advice:
        say(" " * _INDENT + one_line(verdict.advice))
