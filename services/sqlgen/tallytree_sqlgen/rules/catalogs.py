"""Keeps a catalog for each set of rights that is in use."""

import asyncio
from collections import OrderedDict
from collections.abc import Hashable

from tallytree.errors import PermissionDenied
from tallytree_runtime.identity import Principal
from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.detached import Detached
from tallytree_sqlgen.execution.runner import Runner
from tallytree_sqlgen.rules.model import Rules
from tallytree_sqlgen.rules.narrowing import narrow
from tallytree_sqlgen.rules.profiling import profile_again
from tallytree_sqlgen.rules.rights import Rights, rights_of
from tallytree_sqlgen.sources.model import Source

_CAPACITY = 256


class ViewerCatalogs:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        # Each with the rules that it was made under. They are read anew when the data changes.
        self._entries: OrderedDict[Hashable, tuple[Rules, asyncio.Task[Catalog]]] = OrderedDict()
        self._builds = Detached()

    async def get(
        self, principal: Principal, source: Source, catalog: Catalog, rules: Rules
    ) -> Catalog:
        rights = rights_of(principal, rules)
        if rights is None:
            return catalog
        key = source.source_id, source.engine, rights
        made_under, task = self._entries.pop(key, (None, None))
        if not task or made_under is not rules or (task.done() and task.exception()):
            task = self._builds.start(self._make(source, catalog, rules, rights))
        self._entries[key] = rules, task
        while len(self._entries) > _CAPACITY:
            self._entries.popitem(last=False)
        return await asyncio.shield(task)

    async def close(self) -> None:
        self._builds.cancel()
        await self._builds.wait()

    async def _make(
        self, source: Source, catalog: Catalog, rules: Rules, rights: Rights
    ) -> Catalog:
        narrowed = await asyncio.to_thread(narrow, catalog, rules, rights)
        if not narrowed.tables:
            raise PermissionDenied(
                "SOURCE_RESTRICTED",
                f"No access rule lets you see a table of {source.name!r}. Ask the operator.",
            )
        return await profile_again(narrowed, source, self._runner)
