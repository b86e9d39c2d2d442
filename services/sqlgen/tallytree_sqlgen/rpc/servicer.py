"""Joins the RPCs of sqlgen.proto, which are translated by subject."""

from tallytree.sqlgen.v1 import sqlgen_pb2_grpc as pb_grpc
from tallytree_runtime.settings import Settings
from tallytree_sqlgen.audit.attempts import Attempts
from tallytree_sqlgen.pages.library import Pages
from tallytree_sqlgen.planning.planner import Planner
from tallytree_sqlgen.questions import Questions
from tallytree_sqlgen.rpc.audit_calls import AuditCalls
from tallytree_sqlgen.rpc.page_calls import PageCalls
from tallytree_sqlgen.rpc.plan_calls import PlanCalls
from tallytree_sqlgen.rpc.source_calls import SourceCalls
from tallytree_sqlgen.rpc.upload_calls import UploadCalls
from tallytree_sqlgen.sources.registry import Sources
from tallytree_sqlgen.uploads.receiving import Uploads


class SqlGenServicer(
    SourceCalls, PlanCalls, UploadCalls, PageCalls, AuditCalls, pb_grpc.SqlGenServiceServicer
):
    def __init__(
        self,
        settings: Settings,
        sources: Sources,
        uploads: Uploads,
        planner: Planner,
        questions: Questions,
        attempts: Attempts,
        pages: Pages,
    ) -> None:
        self._settings = settings
        self._sources = sources
        self._planner = planner
        self._questions = questions
        self._uploads = uploads
        self._attempts = attempts
        self._pages = pages
