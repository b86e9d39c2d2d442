"""Takes a message in: checks it, pins its place and time, and starts or resumes a run."""

import re
from contextlib import suppress

from tallytree.errors import FailedPrecondition, InvalidArgument, NotFound, TallytreeError
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.agent.branch import Branch, Node
from tallytree_orchestrator.agent.placing import find_branch, find_source
from tallytree_orchestrator.agent.responses import Responses
from tallytree_orchestrator.agent.state import Equipment
from tallytree_orchestrator.agent.steps.pausing import SHORT_ID
from tallytree_orchestrator.agent.transcript import message_node_id
from tallytree_orchestrator.agent.turn import CHAIN_KIND, KIND, Turn
from tallytree_orchestrator.approvals.decisions import Decision, edit, read_decision
from tallytree_orchestrator.attachments.files import read_uploads
from tallytree_orchestrator.attachments.store import described
from tallytree_orchestrator.chains.library import Library, Pinned, as_command, read_command
from tallytree_orchestrator.commands.parsing import parse_command
from tallytree_orchestrator.language.options import pick_option
from tallytree_orchestrator.language.phrasebook import detect_language
from tallytree_orchestrator.runs.control import Runs
from tallytree_orchestrator.runs.model import Input, NewRun, Position
from tallytree_runtime.clock import resolve_clock, to_clock
from tallytree_runtime.identity import Principal
from tallytree_runtime.ids import derive_id, new_id
from tallytree_runtime.storage.backends.interface import StoreDown
from tallytree_runtime.storage.receipts import RequestKey

_WITH_ID = re.compile(r"(?P<word>[^\W\d]+)\s+\[?(?P<id>[0-9a-f]+)\b\]?(?P<rest>.*)", re.DOTALL)


class Intake:
    def __init__(
        self, runs: Runs, responses: Responses, library: Library, equipment: Equipment
    ) -> None:
        self._library = library
        self._runs = runs
        self._responses = responses
        self._peers = equipment.peers
        self._settings = equipment.settings
        self._commands = equipment.commands
        self._meeting_tokens = equipment.meeting_tokens

    async def receive(self, principal: Principal, request: pb.AskRequest) -> Position:
        # Out of the request, so that not even a fingerprint of it is stored.
        token, request.meeting_token = request.meeting_token, ""
        key = RequestKey.of(request.request_id, request)
        # The write that starts a run knows a repeat too, but an alias may be created before it.
        if request.conversation_alias and (first := await self._runs.find_repeat(principal, key)):
            return first
        try:
            return await self._start(principal, request, key, token)
        except StoreDown:
            raise
        except TallytreeError:
            # What was accepted once stands, even if it would be refused by now.
            if first := await self._runs.find_repeat(principal, key):
                return first
            raise

    async def run_chain(self, principal: Principal, request: pb.RunChainRequest) -> Position:
        key = RequestKey.of(request.request_id, request)
        if first := await self._runs.find_repeat(principal, key):
            return first
        chain = await self._library.pin(principal, request)
        message = pb.AskRequest(
            text=as_command(chain.name, request.inputs)[: self._settings.max_message_characters],
            conversation_id=request.conversation_id,
            source=request.source,
            clock=request.clock,
        )
        return await self._start(principal, message, key, chain=chain)

    async def _start(
        self,
        principal: Principal,
        request: pb.AskRequest,
        key: RequestKey | None,
        token: str = "",
        chain: Pinned | None = None,
    ) -> Position:
        self._runs.require_open()
        self._check(request)
        files = read_uploads(request.attachments)
        typed = parse_command(request.text)
        command = self._commands.get(typed.name) if typed else None
        wanted = files if command and command.takes_attachments else []
        clock = to_clock(resolve_clock(request.clock, self._settings.time_zone))
        named_source = await find_source(self._peers, request.source)
        branch = await find_branch(self._peers, request)
        source_id = named_source or branch.latest("source_id")

        waiting, chosen = next(iter(branch.open_inputs), None), ""
        may_respond = not typed and not files
        if may_respond and waiting and waiting.type == "approval":
            if resumed := await self._decide(principal, branch, request.text, key):
                return resumed
        elif may_respond and waiting and source_id == branch.latest("source_id"):
            option = pick_option(request.text, waiting.options)
            if option is not None:
                if resumed := await self._choose(principal, branch, waiting, request.text, key):
                    return resumed
                chosen = waiting.options[option]

        chain_refusal: list[str] = []
        if typed and typed.name == "run" and typed.argument and not (chain or files):
            try:
                chain = await self._library.pin(principal, read_command(typed.argument))
            except (InvalidArgument, NotFound) as refusal:
                chain_refusal = [refusal.reason, refusal.message]

        run_id = new_id()
        turn = Turn(
            now=clock.now,
            time_zone=clock.time_zone,
            max_rows=request.max_rows,
            skip_memory=request.skip_memory,
            parent_node_id=branch.leaf_id,
            is_new_conversation=not branch.conversation_id,
            source_id=source_id,
            previous_page_id=branch.last_page_id,
            review=request.review,
            explain=request.explain,
            earlier_request=branch.request_behind_question() if chosen else "",
            chosen_option=chosen,
            attachment_ids=[each.attachment_id for each in described(run_id, wanted)],
            has_unwanted_files=bool(files) and not wanted,
            language=detect_language(typed.prose, branch.language) if typed else "",
            chain_json=chain.json if chain else "",
            chain_refusal=chain_refusal,
        )
        new = NewRun(
            run_id=run_id,
            principal=principal,
            kind=CHAIN_KIND if chain else KIND,
            arguments=vars(turn),
            text=request.text,
            conversation_id=branch.conversation_id or derive_id(run_id, "conversation"),
            message_node_id=message_node_id(run_id),
            chain_name=chain.name if chain else "",
            chain_revision=chain.revision if chain else 0,
        )
        supersedes = ""
        if waiting and await self._is_awaited(principal, branch, waiting):
            supersedes = waiting.field("run_id")
        if token and command and command.takes_token:
            self._meeting_tokens[run_id] = token
        started_here = False
        try:
            position = await self._runs.start(new, key, wanted, supersedes)
            started_here = position.run_id == run_id
        finally:
            if not started_here:
                self._meeting_tokens.pop(run_id, None)
        return position

    async def respond(self, principal: Principal, request: pb.RespondToRunRequest) -> Position:
        key = RequestKey.of(request.request_id, request)
        given: str | Decision
        match request.WhichOneof("response"):
            case "approve":
                given = Decision("approved", "approve")
            case "reject":
                reason = request.reject.reason.strip()
                given = Decision("rejected", f"reject {reason}".strip(), reason)
                self._check_text(reason or given.text)
            case "edit":
                given = edit(request.edit.arguments_json)
            case _:
                given = request.text
                self._check_text(given)
        return await self._responses.give(principal, request.run_id, request.input_id, given, key)

    def _check_text(self, text: str) -> None:
        limit = self._settings.max_message_characters
        if not any(character.isprintable() and not character.isspace() for character in text):
            raise InvalidArgument(
                "EMPTY_MESSAGE", "The message is empty. Say what you would like to see."
            )
        if len(text) > limit:
            raise InvalidArgument(
                "MESSAGE_TOO_LONG",
                f"The message has {len(text):,} characters; the limit is {limit:,}. Shorten it.",
            )

    def _check(self, request: pb.AskRequest) -> None:
        self._check_text(request.text)
        if request.max_rows < 0:
            raise InvalidArgument("INVALID_MAX_ROWS", "max_rows can't be negative.")
        if request.conversation_id and request.conversation_alias:
            raise InvalidArgument(
                "CONFLICTING_FIELDS", "Give conversation_id or conversation_alias, not both."
            )
        if request.parent_node_id and request.from_start:
            raise InvalidArgument(
                "CONFLICTING_FIELDS", "Give parent_node_id or from_start, not both."
            )

    async def _choose(
        self,
        principal: Principal,
        branch: Branch,
        question: Node,
        text: str,
        key: RequestKey | None,
    ) -> Position | None:
        if await self._asked_here(principal, branch, question) is None:
            return None
        try:
            run_id, input_id = question.field("run_id"), question.field("input_id")
            return await self._responses.give(principal, run_id, input_id, text, key)
        except FailedPrecondition as refusal:
            if refusal.reason != "INPUT_NOT_PENDING":
                raise
            return None

    async def _decide(
        self, principal: Principal, branch: Branch, text: str, key: RequestKey | None
    ) -> Position | None:
        """The branch says which approval is meant, so a late reply never reaches a newer one."""
        approval, named = branch.open_inputs[0], _WITH_ID.fullmatch(text.strip())
        for node in branch.pause:
            id_ = node.field("input_id")
            if named and named["id"] in (id_, id_[:SHORT_ID]):
                approval, text = node, named["word"] + named["rest"]
        decision = read_decision(text)
        if decision is None or await self._asked_here(principal, branch, approval) is None:
            return None
        run_id, input_id = approval.field("run_id"), approval.field("input_id")
        return await self._responses.give(principal, run_id, input_id, decision, key)

    async def _is_awaited(self, principal: Principal, branch: Branch, node: Node) -> bool:
        asked = await self._asked_here(principal, branch, node)
        return asked is not None and asked.response is None

    async def _asked_here(self, principal: Principal, branch: Branch, node: Node) -> Input | None:
        """None for an imported node, whose run is elsewhere or belongs to the original."""
        with suppress(NotFound):
            run = await self._runs.get(principal, node.field("run_id"))
            if run.conversation_id == branch.conversation_id:
                return await self._runs.wait_until_asked(run, node.field("input_id"))
        return None
