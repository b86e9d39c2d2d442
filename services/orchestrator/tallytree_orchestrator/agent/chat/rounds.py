"""The model's tool calls so far. They are checkpointed as JSON, which holds any argument."""

import json
import re
from dataclasses import asdict, dataclass
from typing import Any

from tallytree_orchestrator.agent.state import TurnState

_RESULT_CHARACTERS = 40_000
# How chat templates mark a change of speaker. A server would read one inside a cell as that.
_TEMPLATE_MARK = re.compile(r"<(?=[|｜]|/?(?:tool_|think|s>|start_of_turn|end_of_turn))")


@dataclass
class Call:
    # The model's own id for it.
    id: str
    name: str
    arguments: dict[str, Any]
    # The approval that it needs, if any.
    input_id: str = ""
    is_edited: bool = False
    # JSON, once there is one.
    result: str | None = None

    def finish(self, result: object) -> None:
        if self.is_edited:
            result = {"user_changed_arguments_to": self.arguments, "result": result}
        text = json.dumps(result, ensure_ascii=False, separators=(",", ":"))
        if len(text) > _RESULT_CHARACTERS:
            cut = {"is_cut": True, "beginning": text[:_RESULT_CHARACTERS]}
            text = json.dumps(cut, ensure_ascii=False)
        self.result = _TEMPLATE_MARK.sub(r"\\u003c", text).encode(errors="replace").decode()


@dataclass
class Round:
    text: str
    calls: list[Call]

    @property
    def due(self) -> Call | None:
        """Calls are made in order."""
        return next((call for call in self.calls if call.result is None), None)


def read(state: TurnState) -> list[Round]:
    return [
        Round(entry["text"], [Call(**call) for call in entry["calls"]])
        for entry in json.loads(state.get("rounds", "[]"))
    ]


def written(rounds: list[Round]) -> TurnState:
    return {"rounds": json.dumps(list(map(asdict, rounds)))}


def is_calling(state: TurnState) -> bool:
    """Whether the page in the making is one that the model asked for."""
    return "rounds" in state


def returning(state: TurnState, result: object) -> TurnState:
    """Ends the build_page call that is under way."""
    rounds = read(state)
    if call := rounds[-1].due:
        call.finish(result)
    return written(rounds) | {"next": "act"}
