"""One message and what was pinned when its run started. It is stored as the run's arguments."""

from collections.abc import Sequence
from dataclasses import dataclass

from tallytree.common.v1 import common_pb2

KIND = "message"
CHAIN_KIND = "chain"


@dataclass(frozen=True)
class Turn:
    now: str
    time_zone: str
    max_rows: int
    skip_memory: bool
    # Empty for a root.
    parent_node_id: str
    is_new_conversation: bool
    # Empty means the server's default.
    source_id: str
    previous_page_id: str
    review: bool = False
    explain: bool = False
    # Set when the message picks an option of a question that no run waits on any more: the
    # request that was asked about, and the option's label.
    earlier_request: str = ""
    chosen_option: str = ""
    attachment_ids: Sequence[str] = ()
    # Files came with a message that has no use for them, and were not stored.
    has_unwanted_files: bool = False
    # Set for a command, whose own words may not show it.
    language: str = ""
    # For /run: the chain's document and inputs, or else the reason and the message of its refusal.
    chain_json: str = ""
    chain_refusal: Sequence[str] = ()

    @property
    def clock(self) -> common_pb2.Clock:
        return common_pb2.Clock(now=self.now, time_zone=self.time_zone)
