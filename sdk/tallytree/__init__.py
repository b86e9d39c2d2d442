"""The Python client of Tallytree."""

from tallytree.answers import Answer, Approval, Problem, Question
from tallytree.asking import AskOptions
from tallytree.attachments import Attachment
from tallytree.client import AsyncClient, Client
from tallytree.errors import TallytreeError
from tallytree.paging import paginate, paginate_async
from tallytree.results import Result
from tallytree.streams import AsyncRunStream, RunStream
from tallytree.tls import Tls
from tallytree.values import Cell

__all__ = [
    "Answer",
    "Approval",
    "AskOptions",
    "AsyncClient",
    "AsyncRunStream",
    "Attachment",
    "Cell",
    "Client",
    "Problem",
    "Question",
    "Result",
    "RunStream",
    "TallytreeError",
    "Tls",
    "paginate",
    "paginate_async",
]
