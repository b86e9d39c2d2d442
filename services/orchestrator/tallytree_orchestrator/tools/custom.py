"""Tools that installed packages register by entry point."""

import asyncio
import inspect
from collections.abc import Collection
from importlib.metadata import entry_points
from typing import Any

import structlog

from tallytree.errors import DeadlineExceeded
from tallytree.tools import ENTRY_POINT_GROUP, Tool, ToolContext
from tallytree_runtime.deadlines import within

log = structlog.get_logger()


def load_custom_tools(
    taken: Collection[str], group: str = ENTRY_POINT_GROUP
) -> dict[str, Tool[Any]]:
    """By name. One that is broken, or whose name is taken, is logged and skipped."""
    tools: dict[str, Tool[Any]] = {}
    for entry in sorted(entry_points(group=group), key=lambda entry: entry.name):
        try:
            tool = entry.load()
            if not isinstance(tool, Tool):
                raise TypeError("it is not a tallytree.tools.Tool")
            if tool.name in taken or tool.name in tools:
                raise ValueError(f"the name {tool.name} is taken")
            tools[tool.name] = tool
        except (Exception, SystemExit) as failure:
            log.error("custom tool skipped", entry_point=entry.value, why=repr(failure))
    return tools


async def call_custom_tool(
    tool: Tool[Any], arguments: object, context: ToolContext, seconds: float
) -> object:
    async def call() -> object:
        try:
            # An async function only makes its coroutine in the thread.
            result = await asyncio.to_thread(tool.run, arguments, context)
            return await result if inspect.isawaitable(result) else result
        except SystemExit as failure:
            raise RuntimeError("a tool tried to end the process") from failure

    message = f"{tool.name} gave no result in {seconds:g} seconds."
    return await within(seconds, call(), lambda: DeadlineExceeded("TOOL_TIMED_OUT", message))
