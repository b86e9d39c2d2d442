"""Runs code that nobody vouches for: no files, no network, and limits on time and memory."""

from tallytree_orchestrator.sandbox.javascript import JavaScriptSandbox
from tallytree_orchestrator.sandbox.outcome import Json, Limits, Outcome, Sandbox
from tallytree_orchestrator.sandbox.python import PythonSandbox
from tallytree_orchestrator.sandbox.templates import Templates

__all__ = [
    "JavaScriptSandbox",
    "Json",
    "Limits",
    "Outcome",
    "PythonSandbox",
    "Sandbox",
    "Templates",
]
