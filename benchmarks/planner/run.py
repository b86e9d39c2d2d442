"""Scores the planner in this process, with no model and no services.

    python benchmarks/planner/run.py CASES_FOLDER [--suite nlv] [--by-tag] [--misses FILE]

CASES_FOLDER holds pages/cases.jsonl, pages/score.py and work/cases.jsonl. Cases of the set-aside
databases are counted, and never shown or written.
"""

import argparse
import importlib
import importlib.util
import json
import random
import time
import traceback
from collections.abc import Callable
from contextlib import closing
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any

from split import set_aside

from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.catalog.reading import read_sqlite_catalog
from tallytree_sqlgen.engines.sqlite.files import connect_read_only
from tallytree_sqlgen.planning.outcomes import Clarification, Component, Proposal, Request
from tallytree_sqlgen.queries import prepare

Json = dict[str, Any]
Planner = Callable[[Request], Any]

PLANNER = "tallytree_sqlgen.planning.composing:plan_page"
_QUERY_SECONDS = 20
_FIGURES = ("cases", "right", "silently_wrong", "asked_or_declined", "error", "precision")


def load_cases(folder: Path) -> list[Json]:
    """Every case, with the `path` of its database and its `part`: tuning or set-aside."""
    cases = [
        case | {"path": (file.parent / case["database"]).resolve()}
        for file in (folder / "pages" / "cases.jsonl", folder / "work" / "cases.jsonl")
        for case in map(json.loads, file.read_text(encoding="utf-8").strip().split("\n"))
    ]
    aside = set_aside(cases)
    return [c | {"part": "set-aside" if c["database"] in aside else "tuning"} for c in cases]


def load_planner(name: str) -> Planner:
    module, _, function = name.partition(":")
    return getattr(importlib.import_module(module), function)


@cache
def catalog_of(path: Path) -> Catalog:
    return read_sqlite_catalog(path)


def request_for(case: Json, text: str, previous: tuple[Component, ...] = ()) -> Request:
    now = datetime.fromisoformat(case.get("now") or "2025-01-01").replace(hour=12, tzinfo=UTC)
    return Request(text, catalog_of(case["path"]), now, previous, language=case["lang"])


def predict(case: Json, planner: Planner) -> Json:
    previous: tuple[Component, ...] = ()
    for text in case.get("before", ()):
        earlier = planner(request_for(case, text, previous)).outcome
        previous = earlier.components if isinstance(earlier, Proposal) else previous
    request = request_for(case, case["question"], previous)
    outcome = planner(request).outcome
    if isinstance(outcome, Clarification):
        return {"status": "asked", "reply": " | ".join(c.label for c in outcome.choices)}
    if not isinstance(outcome, Proposal):
        return {"status": "declined", "reply": getattr(outcome, "message", "not about data")}
    component = outcome.components[0]
    query = prepare(component.query, request.catalog, request.now)
    deadline = time.monotonic() + _QUERY_SECONDS
    with closing(connect_read_only(case["path"])) as database:
        database.set_progress_handler(lambda: time.monotonic() > deadline, 100_000)
        database.row_factory = None
        rows = database.execute(query.sql, query.parameters).fetchall()
    said = {"chart": component.chart, "reply": component.reading, "sql": query.shown_sql}
    return {"status": "answered", "rows": rows} | said


def predict_or_fail(case: Json, planner: Planner) -> Json:
    try:
        return {"id": case["id"]} | predict(case, planner)
    except Exception:
        return {"id": case["id"], "status": "error", "reply": traceback.format_exc(limit=-3)}


def load_scorer(folder: Path) -> Any:
    spec = importlib.util.spec_from_file_location("score", folder / "pages" / "score.py")
    assert spec
    assert spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--suite", action="append", help="repeatable; all suites by default")
    parser.add_argument("--lang", help="only the cases in this language")
    parser.add_argument("--part", choices=("tuning", "set-aside"))
    parser.add_argument("--sample", type=int, help="a fixed random sample of this size")
    parser.add_argument("--by-tag", action="store_true", help="for the tuning part")
    parser.add_argument("--misses", type=Path, help="write the tuning cases that were not right")
    parser.add_argument("--planner", default=PLANNER, help="module:function")
    return parser.parse_args()


def main() -> None:
    args = _arguments()
    cases = [
        case | {"database": case["path"]}
        for case in load_cases(args.folder)
        if (not args.suite or case["suite"] in args.suite)
        and args.lang in (None, case["lang"])
        and args.part in (None, case["part"])
    ]
    if args.sample and args.sample < len(cases):
        cases = random.Random(0).sample(cases, args.sample)
    planner, score = load_planner(args.planner), load_scorer(args.folder).score
    predictions = {case["id"]: predict_or_fail(case, planner) for case in cases}

    print(f"{'':44}", *_FIGURES, "chart_match")
    for part in ("tuning", "set-aside"):
        chosen = [case for case in cases if case["part"] == part]
        by_tag = args.by_tag and part == "tuning"
        for group, figures in score(chosen, [*predictions.values()], Path(), by_tag).items():
            cells = (f"{figures[name]!s:>{len(name)}}" for name in (*_FIGURES, "chart_match"))
            print(f"{part:10}{group:34}", *cells)
    if args.misses:
        with args.misses.open("w", encoding="utf-8") as file:
            for case in (case for case in cases if case["part"] == "tuning"):
                said = predictions[case["id"]]
                if not score([case], [said], Path())[case["suite"]]["right"]:
                    miss = case | {key: said.get(key) for key in ("status", "reply", "sql")}
                    print(json.dumps(miss, ensure_ascii=False, default=str), file=file)


if __name__ == "__main__":
    main()
