"""The memory store's tables. The files in migrations/ create them."""

import sqlalchemy as sa

from tallytree_memory.memories import MAX_ID_LENGTH, MAX_TIME_LENGTH
from tallytree_runtime.storage.ownership import owner_columns
from tallytree_runtime.storage.receipts import Receipts

metadata = sa.MetaData()

owners = sa.Table(
    "memory_owners",
    metadata,
    *owner_columns(),
    sa.Column("last_position", sa.BigInteger, nullable=False),
    # Goes up with every change, so that any process can tell in one read whether it is behind.
    sa.Column("revision", sa.BigInteger, nullable=False),
)

memories = sa.Table(
    "memory_items",
    metadata,
    *owner_columns(),
    sa.Column("memory_id", sa.String(MAX_ID_LENGTH), primary_key=True),
    sa.Column("position", sa.BigInteger, nullable=False),
    sa.Column("entry_id", sa.String(32), nullable=False),
    sa.Column("kind", sa.String(16), nullable=False),
    sa.Column("text", sa.Text, nullable=False),
    # Set for a current fact, which is held once. Null for a turn, which may repeat.
    sa.Column("fingerprint", sa.String(64)),
    # Equal for memories that may correct each other. Null once it is superseded.
    sa.Column("topic", sa.String(64)),
    sa.Column("metadata_json", sa.Text, nullable=False),
    sa.Column("said_at", sa.String(MAX_TIME_LENGTH), nullable=False),
    sa.Column("source_graph_id", sa.String(32), nullable=False),
    sa.Column("source_node_id", sa.String(32), nullable=False),
    # The memory that replaced this one. Lists and searches see only rows where it is null.
    sa.Column("superseded_by", sa.String(MAX_ID_LENGTH)),
    sa.Column("created_at", sa.BigInteger, nullable=False),
    sa.Index("memory_items_position", "tenant", "subject", "position", unique=True),
    sa.Index("memory_items_entry", "tenant", "subject", "entry_id", unique=True),
    sa.Index("memory_items_fingerprint", "tenant", "subject", "fingerprint", unique=True),
    sa.Index("memory_items_topic", "tenant", "subject", "topic"),
    sa.Index("memory_items_successor", "tenant", "subject", "superseded_by", "kind"),
)

# Messages that the language model has yet to read, so that an exit loses none.
unread = sa.Table(
    "memory_unread",
    metadata,
    *owner_columns(),
    sa.Column("message_id", sa.String(32), primary_key=True),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("source_graph_id", sa.String(32), nullable=False),
    sa.Column("source_node_id", sa.String(32), nullable=False),
    sa.Column("created_at", sa.BigInteger, nullable=False),
)

# The nodes that forgotten memories came from, which prompts must then leave out.
forgotten = sa.Table(
    "memory_forgotten",
    metadata,
    *owner_columns(),
    sa.Column("source_node_id", sa.String(32), primary_key=True),
)

receipts = Receipts("memory_receipts", metadata)
