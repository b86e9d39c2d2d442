"""Checks a chain's code, conditions and templates, without running any."""

import ast
import builtins
import re
import warnings
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from tallytree.errors import TallytreeError
from tallytree_orchestrator.chains.format.nodes import CodeNode, QueryNode
from tallytree_orchestrator.chains.format.parts import Condition, Node
from tallytree_orchestrator.chains.format.problems import Path, Problems, did_you_mean
from tallytree_orchestrator.chains.format.references import nodes_read_by
from tallytree_orchestrator.chains.interpreters import VARIABLES, Interpreters
from tallytree_orchestrator.chains.sql_values import split_values
from tallytree_orchestrator.sandbox.templates import has_markup

_TAGS = re.compile(r"\{\{.*?(?:\}\}|$)|\{%.*?(?:%\}|$)", re.DOTALL)
_SCRIPT_PROSE = re.compile(r"""//.*|/\*[\s\S]*?(?:\*/|$)|(?<![\[(])(["'`])(?:\\.|(?!\1).)*\1?""")


@dataclass
class SourceChecker:
    interpreters: Interpreters
    node_ids: Collection[str]
    problems: Problems
    # Once one text has used up a limit, the sandbox is asked no more.
    _gave_up: bool = False

    async def check_node(self, node: Node, path: Path) -> None:
        await self.check_condition(node.when, (*path, "when"))
        if node.loop:
            await self.check_condition(node.loop.until, (*path, "loop", "until"), "output")
        if isinstance(node, CodeNode) and node.language == "python":
            self._check_python(node.code, "INVALID_CODE", (*path, "code"), None)
        elif isinstance(node, CodeNode):
            await self._check_javascript(node.code, "INVALID_CODE", (*path, "code"))
        if isinstance(node, QueryNode):
            try:
                split_values(node.sql)
            except TallytreeError as mistake:
                self.problems.add("INVALID_TEMPLATE", mistake.message, (*path, "sql"))
        await self._check_templates(node.templates(), path)

    async def check_condition(self, condition: Condition | None, path: Path, *more: str) -> None:
        if condition and condition.language == "python":
            self._check_python(condition.code, "INVALID_EXPRESSION", path, (*VARIABLES, *more))
        elif condition:
            await self._check_javascript(condition.code, "INVALID_EXPRESSION", path)

    def _check_python(
        self, code: str, reason: str, path: Path, variables: Collection[str] | None
    ) -> None:
        """`variables` is given for an expression, which can define hardly any of its own."""
        try:
            with warnings.catch_warnings(action="ignore"):
                parts = list(ast.walk(ast.parse(code, mode="eval" if variables else "exec")))
        except SyntaxError as mistake:
            self.problems.add(reason, f"Not Python: line {mistake.lineno}: {mistake.msg}.", path)
            return
        except (ValueError, RecursionError, MemoryError):
            self.problems.add(reason, "This Python is nested too deeply to be read.", path)
            return
        names = [part for part in parts if isinstance(part, ast.Name)]
        bound = {name.id for name in names if not isinstance(name.ctx, ast.Load)}
        bound |= {part.arg for part in parts if isinstance(part, ast.arg)}
        if variables:
            read = {name.id for name in names} - bound - set(dir(builtins))
            self._check_variables(read, [*variables, "True", "False", "None"], reason, path)
        mappings = {"input", "nodes", "memory", *(variables or ())} - {"now", "iteration"} - bound
        for part in parts:
            match part:
                case ast.Attribute(ast.Name(name), key) if name in mappings:
                    if not hasattr(dict, key):
                        self.problems.add(reason, f"In Python, write {name}[{key!r}].", path)
                case ast.Subscript(ast.Name("nodes"), ast.Constant(str(key))):
                    self._check_nodes([key] if "nodes" in mappings else [], path)

    async def _check_javascript(self, code: str, reason: str, path: Path) -> None:
        try:
            if not self._gave_up:
                await self.interpreters.check_javascript(code)
        except TallytreeError as mistake:
            self._report(mistake, reason, "Not JavaScript", path)
        else:
            self._check_mentions(_SCRIPT_PROSE.sub("", code), path)

    async def _check_templates(self, value: Any, path: Path) -> None:
        if isinstance(value, dict | list):
            for key, part in value.items() if isinstance(value, dict) else enumerate(value):
                await self._check_templates(part, (*path, key))
        elif isinstance(value, str) and has_markup(value) and not self._gave_up:
            try:
                read = await self.interpreters.check_template(value)
            except TallytreeError as mistake:
                self._report(mistake, "INVALID_TEMPLATE", "Not a template", path)
            else:
                self._check_variables(read, VARIABLES, "INVALID_TEMPLATE", path)
                self._check_mentions(" ".join(_TAGS.findall(value)), path)

    def _report(self, mistake: TallytreeError, reason: str, verdict: str, path: Path) -> None:
        if mistake.reason in ("CODE_FAILED", "TEMPLATE_FAILED"):
            self.problems.add(reason, f"{verdict}: {mistake.message.partition(': ')[2]}", path)
        else:
            self._gave_up = True
            self.problems.add(reason, f"This is too costly to read. {mistake.message}", path)

    def _check_variables(
        self, read: Iterable[str], known: Collection[str], reason: str, path: Path
    ) -> None:
        for name in sorted(set(read).difference(known)):
            advice = did_you_mean(name, known) or f" There are {', '.join(VARIABLES)}."
            self.problems.add(reason, f"There is no variable {name!r}.{advice}", path)

    def _check_mentions(self, source: str, path: Path) -> None:
        # `x.nodes` and a variable of that name are the user's own.
        if not re.search(r"[.$]nodes\b", source):
            self._check_nodes(sorted(nodes_read_by(source) or ()), path)

    def _check_nodes(self, named: Iterable[str], path: Path) -> None:
        for node in named:
            if node not in self.node_ids and not self.problems.is_full:
                message = f"There is no node {node!r}.{did_you_mean(node, self.node_ids)}"
                self.problems.add("UNKNOWN_NODE", message, path)
