"""Takes a message in: pins its place and time, and starts or resumes a run."""

from tallytree.errors import InvalidArgument, NotFound, TallytreeError
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.agent.checks import check_message
from tallytree_orchestrator.agent.open_pause import OpenPause
from tallytree_orchestrator.agent.placing import find_branch, find_source
from tallytree_orchestrator.agent.responses import Responses
from tallytree_orchestrator.agent.state import Equipment
from tallytree_orchestrator.agent.transcript import message_node_id
from tallytree_orchestrator.agent.turn import CHAIN_KIND, KIND, Turn
from tallytree_orchestrator.attachments.files import read_uploads
from tallytree_orchestrator.attachments.store import described
from tallytree_orchestrator.chains.library import Library, Pinned, as_command, read_command
from tallytree_orchestrator.commands.parsing import parse_command
from tallytree_orchestrator.language.phrasebook import detect_language
from tallytree_orchestrator.runs.control import Runs
from tallytree_orchestrator.runs.model import NewRun, Position
from tallytree_runtime.clock import resolve_clock, to_clock
from tallytree_runtime.identity import Principal
from tallytree_runtime.ids import derive_id, new_id
from tallytree_runtime.storage.backends.interface import StoreDown
from tallytree_runtime.storage.receipts import RequestKey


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
        check_message(request, self._settings)
        files = read_uploads(request.attachments)
        typed = parse_command(request.text)
        command = self._commands.get(typed.name) if typed else None
        wanted = files if command and command.takes_attachments else []
        clock = to_clock(resolve_clock(request.clock, self._settings.time_zone))
        named_source = await find_source(self._peers, request.source)
        branch = await find_branch(self._peers, request)
        source_id = named_source or branch.latest("source_id")

        pause, chosen = None, ""
        if branch.open_inputs:
            pause = OpenPause(self._runs, self._responses, principal, branch)
        if pause and not typed and not files:
            if source_id == branch.latest("source_id"):
                chosen = pause.option_picked_by(request.text)
            if resumed := await (pause.choose if chosen else pause.decide)(request.text, key):
                return resumed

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
        supersedes = await pause.waiting_run_id() if pause else ""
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
