"""Code and templates: what goes in and out, and what is stopped."""

import asyncio

import pytest

from tallytree import AsyncClient
from tests.chains.building import code, end, graph, line, reason, script
from tests.orchestrator.people import orchestrator_beside

ENDLESS_TEMPLATE = "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}"


@pytest.fixture(scope="module")
async def impatient(server, tmp_path_factory):
    home = tmp_path_factory.mktemp("impatient")
    async with (
        orchestrator_beside(server, home, "ann", code_timeout_seconds=2) as person,
        AsyncClient(person.server.address, user="ann") as client,
    ):
        yield client


async def test_endless_loops_are_stopped_at_the_servers_limit(impatient):
    nodes = code("while True: pass"), script("for (;;) {}"), end(ENDLESS_TEMPLATE)
    results = await asyncio.gather(*(line(a=node).run_async(impatient) for node in nodes))
    assert list(map(reason, results)) == ["CODE_TIMED_OUT"] * 3


@pytest.mark.parametrize(
    "node",
    [
        code("{'s': len('x' * 10**10)}"),
        code("kept = []\nwhile True: kept.append('x' * 10**6 + str(len(kept)))"),
        script("({n: new ArrayBuffer(2 ** 30).byteLength})"),
        script("const kept = []; for (;;) kept.push(new Array(1e6).fill(1))"),
        end("{{ ('x' * 2000000000 * iteration) | length }}"),
    ],
)
async def test_a_huge_allocation_is_stopped(run, node):
    assert reason(await run(line(a=node))) == "CODE_OUT_OF_MEMORY"


async def test_nothing_reads_a_file(run, tmp_path):
    (file := tmp_path / "note").write_text("swordfish")
    path = repr(str(file))
    for node in (
        code(f"{{'text': open({path}).read()}}"),
        code(f"from pathlib import Path\n{{'text': Path({path}).read_text()}}"),
        script(f"({{text: require('fs').readFileSync({path})}})"),
        script(f"({{text: std.loadFile({path})}})"),
        script(f"import('std').then((std) => std.loadFile({path}))"),
        end(f"{{% include {path} %}}"),
        end(f"{{{{ cycler.__init__.__globals__.__builtins__.open({path}).read() }}}}"),
    ):
        result = await run(line(a=node))
        assert reason(result) in ("CODE_FAILED", "TEMPLATE_FAILED")
        assert "swordfish" not in result.error


@pytest.mark.parametrize(
    ("sleeper", "quick"),
    [
        (code("import time\ntime.sleep(100)"), code("{'n': 1}")),
        (script("for (;;) {}"), script("({n: 1})")),
    ],
)
async def test_one_users_stuck_nodes_leave_room_for_another(server, client, chains, sleeper, quick):
    stuck = {f"n{number}": sleeper | {"is_async": True} for number in range(4)}
    chain, run_ids = graph(*(f"start {id_}" for id_ in stuck), **stuck), []
    for _ in range(2):
        async with chains.stream(text=chain.text) as stream:
            async for event in stream:
                if event.node_started.node == "n3":
                    run_ids.append(event.run_id)
                    break
    async with AsyncClient(server.address, user="bob") as bob:
        assert (await line(a=quick).run_async(bob)).nodes["a"] == {"n": 1}
    for run_id in run_ids:
        await client.cancel(run_id)
        assert [step.status for step in (await chains.result(run_id)).steps[1:]] == [
            "cancelled"
        ] * 4


async def test_values_cross_both_languages_and_templates_exactly(run):
    result = await run(
        line(
            a=code("{'id': 9007199254740993, 'items': ['北京', None, 0.1]}"),
            b=script("({id: nodes.a.id + 1n, items: nodes.a.items, half: '😀'[0], nan: NaN})"),
            done=end("<{{ nodes.b.items[0] }}>", outputs={"b": "{{ nodes.b }}", "n": "#{{ 1 }}"}),
        )
    )
    b = {"id": 9007199254740994, "items": ["北京", None, 0.1], "half": "\ufffd", "nan": None}
    assert (result.message, result.outputs) == ("<北京>", {"b": b, "n": "#1"})


async def test_an_exact_decimal_becomes_a_string(run):
    result = await run(line(a=code("from decimal import Decimal\n{'sum': Decimal('1.10') * 3}")))
    assert result.nodes["a"] == {"sum": "3.30"}


async def test_an_input_is_never_read_as_a_template(run):
    chain = line(done=end("{{ input.text }}", outputs={"text": "{{ input.text }}"}))
    result = await run(chain, inputs={"text": "{{ 6 * 7 }}"})
    assert (result.message, result.outputs) == ("{{ 6 * 7 }}", {"text": "{{ 6 * 7 }}"})


async def test_one_script_leaves_nothing_to_the_next(run):
    result = await run(line(a=script("globalThis.left = 1; ({})"), b=script("({t: typeof left})")))
    assert result.nodes["b"] == {"t": "undefined"}


@pytest.mark.parametrize(
    ("node", "expected", "saying"),
    [
        (code("1 + 1"), "CODE_FAILED", "must be a mapping"),
        (script("{n: 1}"), "CODE_FAILED", "({n: 1})"),
        (code("raise TimeoutError('no data yet')"), "CODE_FAILED", "no data yet"),
        (script("throw new Error('out of memory')"), "CODE_FAILED", "line 1"),
        (script("const a = {}; a.a = a"), "CODE_FAILED", "failed: TypeError: circular"),
        (script("\nnull.x"), "CODE_FAILED", "line 2"),
        (script("({s: 'x'.repeat(1e6)})"), "CODE_RESULT_TOO_LARGE", "Return less"),
        (end("{{ input.absent }}"), "TEMPLATE_FAILED", "no key 'absent'"),
        (end(outputs={"a": "{{ [input.absent] }}"}), "TEMPLATE_FAILED", "no key 'absent'"),
        (end("{{ 'x' * 300000 * iteration }}"), "CODE_RESULT_TOO_LARGE", "Return less"),
    ],
)
async def test_a_mistake_that_shows_only_at_run_time_is_explained(run, node, expected, saying):
    result = await run(line(a=node))
    assert reason(result) == expected
    assert saying in result.error
