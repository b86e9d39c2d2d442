"""Keeps access rules on shared data that has moved with no word of it, and so has another id.

Nothing says for certain that it is the same data. Rules on the wrong data are noticed and removed,
but missing ones are not, so a table's name in common is enough.
"""

import structlog

from tallytree.errors import InvalidArgument
from tallytree_runtime.identity import Principal
from tallytree_sqlgen.semantics.document import read_document
from tallytree_sqlgen.semantics.rules import states_rules
from tallytree_sqlgen.sources import store
from tallytree_sqlgen.sources.opening import Opener

log = structlog.get_logger()


async def carry_rules_over(opener: Opener, operator: Principal) -> None:
    layers = await opener.database.read(store.shared_layers)
    shared = opener.access.shared_with(operator)
    served = {source_id for source in shared for source_id in source.ids}
    stranded = [text for key, text in layers.items() if key not in served and states_rules(text)]
    for source in shared:
        if not stranded or source.source_id in layers or await opener.has_rules(operator, source):
            continue
        _, catalog = await opener.read(operator, source)
        tables = {table.name.casefold() for table in catalog.tables}
        if text := next((text for text in stranded if _names_any(text, tables)), None):
            key = opener.access.setup_key(operator, source)
            await opener.database.write(store.save_semantic_layer, key, text)
            log.warning(
                "took over the access rules of data that is no longer shared",
                source=source.name,
                advice="If it is the same data, set TALLYTREE_MOVED_DATA so that its pages follow. "
                "If not, replace the rules: tallytree source describe --set",
            )


def _names_any(layer: str, tables: set[str]) -> bool:
    try:
        named = read_document(layer).mapping()["tables"].mapping()
    except InvalidArgument:
        return True
    return any(name.casefold() in tables for name in named)
