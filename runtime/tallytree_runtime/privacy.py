"""Tallytree reports to no one, whatever its libraries would do."""

import os

_SWITCHES = {
    "HF_HUB_DISABLE_TELEMETRY": "1",
    # A variable left over from another project would send every prompt and row to LangSmith.
    "LANGSMITH_TRACING": "false",
    "LANGSMITH_TRACING_V2": "false",
    "LANGCHAIN_TRACING": "false",
    "LANGCHAIN_TRACING_V2": "false",
}


def switch_off_telemetry() -> None:
    os.environ.update(_SWITCHES)
