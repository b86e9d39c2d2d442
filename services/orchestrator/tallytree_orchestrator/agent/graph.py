"""The agent's graph. A waiting run's checkpoint holds these step names, so they must not change.

recall ─┬─ plan ─┬─ pose ─ wait ─┐
        │        ├───────────────┴─ preview ─ build ─┐
        │        ├─ chat ────────────────────────────┤
        └────────┴───────────────────────────────────┴─ record ─ remember
"""

from collections.abc import Awaitable, Callable
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.graph import START, StateGraph
from langgraph.runtime import Runtime
from langgraph.types import Command

from tallytree_orchestrator.agent.checkpoints import Saver
from tallytree_orchestrator.agent.state import Context, Step, TurnState
from tallytree_orchestrator.agent.steps.chatting import chat
from tallytree_orchestrator.agent.steps.memory import recall, remember
from tallytree_orchestrator.agent.steps.page import build, preview
from tallytree_orchestrator.agent.steps.planning import plan, pose, wait
from tallytree_orchestrator.agent.steps.recording import record


class AgentGraph:
    def __init__(self, saver: Saver) -> None:
        graph = StateGraph(TurnState, context_schema=Context)
        for step in (recall, plan, pose, wait, preview, build, chat, record, remember):
            graph.add_node(step.__name__, _as_node(step))
        graph.add_edge(START, "recall")
        graph.add_conditional_edges("recall", _decided, ["plan", "record"])
        graph.add_conditional_edges("plan", _decided, ["pose", "preview", "chat", "record"])
        graph.add_edge("pose", "wait")
        graph.add_edge("wait", "preview")
        graph.add_edge("preview", "build")
        graph.add_edge("build", "record")
        graph.add_edge("chat", "record")
        graph.add_edge("record", "remember")
        self._graph = graph.compile(checkpointer=saver)
        self._saver = saver

    async def saved_state(self, run_id: str) -> TurnState:
        """Empty if the run has no checkpoint to go on from."""
        state: Any = (await self._graph.aget_state(_thread(run_id))).values
        return state  # type: ignore[no-any-return]

    async def run(self, context: Context, *, resuming: bool) -> TurnState:
        """Go on until the end, or until an input is needed that has no response yet."""
        inputs = context.attempt.inputs
        command: TurnState | Command[Any] | None = None if resuming else {"next": "plan"}
        while True:
            output = await self._graph.ainvoke(
                command,
                _thread(context.attempt.run.run_id),
                context=context,
                durability="sync",
                version="v2",
            )
            responses = {
                interrupt.id: asked.response
                for interrupt in output.interrupts
                if (asked := inputs.get(interrupt.value)) and asked.response
            }
            if not responses:
                return output.value
            command = Command(resume=responses)

    async def forget(self, run_id: str) -> None:
        await self._saver.adelete_thread(run_id)


def _thread(run_id: str) -> RunnableConfig:
    return {"configurable": {"thread_id": run_id}}


async def _decided(state: TurnState) -> Step:
    return state["next"]


def _as_node(step: Callable[[TurnState, Context], Awaitable[TurnState]]) -> Any:
    async def node(state: TurnState, runtime: Runtime[Context]) -> TurnState:
        return await step(state, runtime.context)

    return node
