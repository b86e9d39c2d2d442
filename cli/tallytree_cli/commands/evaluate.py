"""`eval`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from tallytree_cli.commands.options import DataOption, JsonOption, NowOption
from tallytree_cli.connecting.client import connect
from tallytree_cli.display.terminal import counted, one_line, print_json, say
from tallytree_cli.evaluation.cases import read_cases
from tallytree_cli.evaluation.judging import VERDICTS, Judgement, judge
from tallytree_cli.outcomes import ExitCode
from tallytree_cli.references import find_source

_COLOURS = {"right": "green", "wrong": "red", "declined": "yellow", "failed": "red"}
_VERDICT_WIDTH = max(map(len, VERDICTS))


def evaluate(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="Questions and their SQL, as YAML or JSON Lines.")
    ],
    data: DataOption = None,
    now: NowOption = None,
    as_json: JsonOption = False,
) -> ExitCode:
    """Check your own questions against their reference SQL. Exits with 1 unless all are right."""
    cases = read_cases(file)
    ids = [number if case.id is None else case.id for number, case in enumerate(cases, 1)]
    width = max(len(one_line(str(case_id))) for case_id in ("Case", *ids))
    judged: list[dict[str, object]] = []
    with connect() as client:
        wanted = dict.fromkeys(case.data or data for case in cases)
        sources = {location: find_source(client, location) for location in wanted}
        if not as_json:
            say(f"{'Case':{width}}  {'Result':{_VERDICT_WIDTH}}  Question", "bold")
        for case_id, case in zip(ids, cases, strict=True):
            judgement = judge(client, case, sources[case.data or data], case.now or now)
            judged.append({"id": case_id, "question": case.question, **asdict(judgement)})
            if not as_json:
                _show(f"{one_line(str(case_id)):{width}}", case.question, judgement)
    counts: dict[str, int] = {
        verdict: sum(one["verdict"] == verdict for one in judged) for verdict in VERDICTS
    }
    if as_json:
        print_json({"total": len(cases), **counts, "cases": judged})
    else:
        tally = (f"{n} {verdict}" for verdict, n in counts.items() if n or verdict != "failed")
        say(f"\n{counted(len(cases), 'question')}: {', '.join(tally)}.", "bold")
    return ExitCode.DONE if counts["right"] == len(cases) else ExitCode.FAILED


def _show(case_id: str, question: str, judgement: Judgement) -> None:
    verdict = (f"{judgement.verdict:{_VERDICT_WIDTH}}", _COLOURS[judgement.verdict])
    say(Text.assemble((case_id, "dim"), "  ", verdict, "  ", one_line(question)))
    indent = " " * (len(case_id) + _VERDICT_WIDTH + 4)
    for difference in judgement.differences:
        say(indent + one_line(difference))
    if judgement.verdict == "wrong" and judgement.sql:
        say(f"{indent}It ran: {one_line(judgement.sql)}", "dim")
