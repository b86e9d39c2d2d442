"""Runs code that nobody vouches for: no files, no network, and limits on time and memory."""

from tallytree_orchestrator.sandbox.outcome import Json, Limits, Outcome, Sandbox
from tallytree_orchestrator.sandbox.python import PythonSandbox

__all__ = ["Json", "Limits", "Outcome", "PythonSandbox", "Sandbox"]
