"""Makes a model's words the run's reply."""

from collections.abc import Sequence
from contextlib import aclosing

from tallytree_orchestrator.agent.chat import rounds
from tallytree_orchestrator.runs.attempt import Attempt
from tallytree_runtime.model.client import ModelClient
from tallytree_runtime.model.messages import Message, Retraction, Tool, ToolCall

_CALLS_PER_ROUND = 8


async def speak(
    model: ModelClient, messages: Sequence[Message], tools: Sequence[Tool], attempt: Attempt
) -> rounds.Round:
    """Pass the model's words on as they come, and return all that it said."""
    before, text, calls = attempt.said, "", []
    async with aclosing(model.stream(messages, tools)) as pieces:
        async for piece in pieces:
            if isinstance(piece, ToolCall):
                calls.append(rounds.Call(piece.id, piece.name, piece.arguments))
            elif isinstance(piece, Retraction):
                attempt.take_back_to(before)
                text = ""
            elif piece:
                attempt.say(f"\n\n{piece}" if before and not text else piece)
                text += piece
    return rounds.Round(text, calls[:_CALLS_PER_ROUND])
