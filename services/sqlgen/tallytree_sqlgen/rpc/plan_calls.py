"""The RPCs that read a request in words, and suggest some."""

from collections.abc import Iterator
from contextlib import suppress

from tallytree.common.v1.common_pb2 import Clock
from tallytree.errors import InvalidArgument
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree_runtime.clock import resolve_clock
from tallytree_runtime.identity import current_principal
from tallytree_runtime.interceptor import Context
from tallytree_runtime.settings import Settings
from tallytree_sqlgen.planning.outcomes import Example, Fact
from tallytree_sqlgen.questions import Question, Questions
from tallytree_sqlgen.rpc.proposals import decision_to_proto, proposal_from_proto


class PlanCalls:
    _settings: Settings
    _questions: Questions

    async def Plan(self, request: pb.PlanRequest, context: Context) -> pb.PlanResponse:
        question = Question(
            text=request.text,
            source=request.source,
            now=resolve_clock(request.clock, self._settings.time_zone),
            previous_page_id=request.previous_page_id,
            facts=[Fact(fact.memory_id, fact.text) for fact in request.facts],
            rejected=proposal_from_proto(request.rejected) if request.rejected.components else None,
            examples=list(_examples(request)),
        )
        source, decision = await self._questions.plan(current_principal(), question)
        return decision_to_proto(decision, source.source_id)

    async def SuggestQuestions(
        self, request: pb.SuggestQuestionsRequest, context: Context
    ) -> pb.SuggestQuestionsResponse:
        now = resolve_clock(Clock(), self._settings.time_zone)
        source, questions = await self._questions.suggest(
            current_principal(), request.source, request.language, request.count, now
        )
        return pb.SuggestQuestionsResponse(questions=questions, source_id=source.source_id)


def _examples(request: pb.PlanRequest) -> Iterator[Example]:
    """Users can edit their memories, and a spoilt one must not stop every similar request."""
    for example in request.examples:
        with suppress(InvalidArgument):
            proposal = proposal_from_proto(example.proposal)
            if proposal.components:
                yield Example(example.memory_id, example.text, proposal)
