"""The agent's graph. A waiting run's checkpoint holds these step names, so they must not change.

recall ─ plan ─┬─ (heed_choice) ─ (heed_plan) ─ (heed_sql) ─ preview ─ build ─┬─ record ─ (remember)
               └─ chat ⇄ act ─────────────────────────────────────────────────┤
command ──────────────────────────────────────────────────────────────────────┘

Each `heed` step, and `act`, may come after a pause: `pose`, then `wait`. A rejection with a
reason goes back to `plan`. So does the model's build_page tool, whose page then returns to `act`.
"""

from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.graph import START, StateGraph
from langgraph.runtime import Runtime
from langgraph.types import Command, interrupt

from tallytree.errors import TallytreeError
from tallytree_orchestrator.agent.chat import rounds
from tallytree_orchestrator.agent.saver import TurnSaver, attempt_in_hand
from tallytree_orchestrator.agent.state import Context, Step, TurnState
from tallytree_orchestrator.agent.steps.acting import act
from tallytree_orchestrator.agent.steps.chatting import chat
from tallytree_orchestrator.agent.steps.commanding import command
from tallytree_orchestrator.agent.steps.confirming import heed_choice, heed_plan, heed_sql
from tallytree_orchestrator.agent.steps.memory import recall, remember
from tallytree_orchestrator.agent.steps.page import build, preview
from tallytree_orchestrator.agent.steps.pausing import pose, still_open
from tallytree_orchestrator.agent.steps.planning import plan
from tallytree_orchestrator.agent.steps.recording import record
from tallytree_orchestrator.commands.parsing import parse_command
from tallytree_orchestrator.language.phrasebook import Phrasebook
from tallytree_runtime.storage.backends.interface import StoreDown
from tallytree_runtime.telemetry.operations import Operation

_Step = Callable[[TurnState, Context], Awaitable[TurnState]]

_PAGE_STEPS = (plan, heed_choice, heed_plan, heed_sql, preview, build)
# These may begin before the checkpoint ahead of them is stored: a crash then repeats the step
# before them too, and nothing that they have done depends on its coming out the same.
_NEED_NOT_WAIT = (recall, plan, preview, remember)


async def wait(state: TurnState, context: Context) -> TurnState:
    """Runs again after each response, and so does nothing but look at them."""
    if still_open(state, context):
        interrupt(None)
    context.attempt.cancellable = True
    return {"next": state["after_wait"], "stated": [], "replaced": [], "said": ""}


class AgentGraph:
    def __init__(self, saver: TurnSaver) -> None:
        graph = StateGraph(TurnState, context_schema=Context)
        steps = (command, recall, *_PAGE_STEPS, chat, act, pose, wait, record, remember)
        for step in steps:
            graph.add_node(step.__name__, _as_node(step))
        graph.add_conditional_edges(START, _decided, ["command", "recall"])
        self._graph = graph.compile(checkpointer=saver)

    async def saved_state(self, run_id: str) -> TurnState:
        """Empty if the run has no checkpoint to go on from."""
        state: Any = (await self._graph.aget_state(_thread(run_id))).values
        return state  # type: ignore[no-any-return]

    async def run(self, context: Context, *, resuming: bool) -> TurnState:
        """Go on until the end, or until `wait` finds an input that has no response yet."""
        is_command = parse_command(context.attempt.run.text) or context.turn.has_unwanted_files
        start = TurnState(
            next="command" if is_command else "recall",
            language=context.phrase.language,
            stated=[],
            recalled={},
            heard={},
            memory_down=False,
        )
        attempt_in_hand.set(context.attempt)
        output = await self._graph.ainvoke(
            None if resuming else start,
            _thread(context.attempt.run.run_id),
            context=context,
            durability="sync",
            version="v2",
        )
        return output.value


def _thread(run_id: str) -> RunnableConfig:
    return {"configurable": {"thread_id": run_id}}


async def _decided(state: TurnState) -> Step:
    return state["next"]


def _as_node(step: _Step) -> Any:
    async def node(state: TurnState, runtime: Runtime[Context]) -> Command[str]:
        context = runtime.context
        if step not in _NEED_NOT_WAIT:
            await context.attempt.flush()
        update, following = await _take(step, state, context), _runs_on_into(step, context)
        while following and following.__name__ == update["next"]:
            if following not in _NEED_NOT_WAIT:
                await context.attempt.require_lease()
            update |= await _take(following, state | update, context)
            following = _runs_on_into(following, context)
        return Command(update=update, goto=update["next"])

    return node


def _runs_on_into(step: _Step, context: Context) -> _Step | None:
    """A step that would come out the same after a crash needs no checkpoint before the next."""
    # A model might plan other components, and the rows of the first ones would have been sent.
    after_plan = None if context.equipment.model else preview
    following: dict[_Step, _Step | None] = {recall: plan, plan: after_plan, build: record}
    return following.get(step)


async def _take(step: _Step, state: TurnState, context: Context) -> TurnState:
    context.phrase = Phrasebook(state["language"])
    try:
        # `wait` pauses by raising, which is no failure.
        with nullcontext() if step is wait else Operation(f"step {step.__name__}"):
            return await step(state, context)
    except StoreDown:
        raise
    except TallytreeError as failure:
        if step in _PAGE_STEPS and rounds.is_calling(state):
            return rounds.returning(state, {"error": failure.message})
        raise
