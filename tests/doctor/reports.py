"""Runs `tallytree doctor`, and holds every report to what all of them promise."""

from tests.cli.in_process import InProcess
from tests.support.processes import Command

SECRET = "hunter2-never-shown"


class Report:
    def __init__(self, finished):
        assert SECRET not in finished.stdout + finished.stderr
        self.checks = finished.json["checks"]
        self.failures = self._with("failed")
        self.warnings = self._with("warning")
        assert (finished.code, finished.json["ok"]) == ((1, False) if self.failures else (0, True))
        for check in self.checks:
            assert check["message"]
            is_wrong = check["status"] in ("failed", "warning")
            assert bool(check["reason"]) == bool(check["advice"]) == is_wrong, check

    def __getitem__(self, name):
        (check,) = [check for check in self.checks if _name(check) == name]
        return check

    def _with(self, status):
        return {_name(c): c["reason"] for c in self.checks if c["status"] == status}


def doctor(folder, **settings):
    return Report(InProcess(folder, **settings).run("doctor", "--json", "--timeout", 200))


def impatient_doctor(folder, **settings):
    """In a process of its own, which has to end although a check never does."""
    return Report(Command(folder, **settings).run("doctor", "--json", "--timeout", 2))


def _name(check):
    return f"{check['check']} {check['subject']}".strip()
