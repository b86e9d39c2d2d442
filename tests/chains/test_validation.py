import json

import pytest

from tests.chains.building import approval, code, end, graph, line, script

MISTAKES = """\
name: mistakes
nodes:
  - {id: start, type: start, inputs: {n: {type: integer, default: many}}}
  - {id: a, type: cod}
  - {id: a, type: code, code: "1 +"}
  - id: b
    type: code
    language: javascript
    code: "let x = (;"
    asynk: true
    loop: {until: "outputs['n']"}
  - {id: lost, type: end, message: "{{ nodes.bb.n }}"}
  - {id: c, type: llm, prompt: "{% if %}", temperature: 9}
edges:
  - {from: start, to: a, when: "nodes.a"}
  - {from: a, to: b}
  - {from: b, to: c}
  - {from: c, to: a}
  - {from: c, to: nowhere}
"""
BOMB = "a0: &a0 [x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12)
)


async def test_every_mistake_is_reported_with_its_place(chains):
    problems = (await chains.validate(MISTAKES)).problems
    assert [(p.line, p.column, p.reason, p.path, p.node) for p in problems] == [
        (3, 58, "INVALID_VALUE", "nodes[0].inputs.n.default", "start"),
        (4, 13, "UNKNOWN_TYPE", "nodes[1].type", "a"),
        (5, 6, "DUPLICATE_ID", "nodes[2].id", "a"),
        (5, 25, "INVALID_CODE", "nodes[2].code", "a"),
        (9, 5, "INVALID_CODE", "nodes[3].code", "b"),
        (10, 5, "UNKNOWN_FIELD", "nodes[3].asynk", "b"),
        (11, 12, "INVALID_EXPRESSION", "nodes[3].loop.until", "b"),
        (12, 5, "UNREACHABLE_NODE", "nodes[4]", "lost"),
        (12, 27, "UNKNOWN_NODE", "nodes[4].message", "lost"),
        (13, 24, "INVALID_TEMPLATE", "nodes[5].prompt", "c"),
        (13, 44, "INVALID_VALUE", "nodes[5].temperature", "c"),
        (15, 26, "INVALID_EXPRESSION", "edges[0].when", ""),
        (18, 5, "CYCLE", "edges[3]", ""),
        (19, 15, "UNKNOWN_NODE", "edges[4].to", ""),
    ]
    said = " ".join(problem.message for problem in problems)
    for advice in ("mean 'code'", "mean 'async'", "mean 'output'", "nodes['a']", "a → b → c → a"):
        assert advice in said


CASES = {
    "empty": ("", "INVALID_VALUE"),
    "not yaml": ("name: [", "SYNTAX"),
    "bare template": ("message: {{ x }}", "SYNTAX"),
    "a tag": ("name: !!python/name:os.getcwd x", "SYNTAX"),
    "two documents": ("a: 1\n---\nb: 2", "SYNTAX"),
    "control character": ("name: \0", "SYNTAX"),
    "alias of itself": ("a: &a [*a]", "SYNTAX"),
    "alias bomb": (BOMB, "TOO_LARGE"),
    "long": ("#" * 600_000, "TOO_LARGE"),
    "deep": ("[" * 100_000, "TOO_DEEP"),
    "deep by alias": (f"a: &a {'[' * 20}{']' * 20}\nb: {'[' * 20}*a{']' * 20}", "TOO_DEEP"),
    "many nodes": (json.dumps({"name": "x", "nodes": [{}] * 2501}), "TOO_LARGE"),
    "key twice": ("name: a\nname: b\nnodes: [{id: s, type: start}]", "DUPLICATE_KEY"),
    "no name": ("nodes: [{id: s, type: start}]", "MISSING_FIELD"),
    "no start": ("name: a\nnodes: [{id: s, type: end}]", "START_NODE"),
    "edge twice": (graph("start a", "start a").text, "DUPLICATE_EDGE"),
    "edge from an end": (line(a=end(), b=None).text, "INVALID_EDGE"),
    "edge to itself": (graph("start a a").text, "CYCLE"),
    "deep python": (line(a=code("-" * 40_000 + "1")).text, "INVALID_CODE"),
    "statement as condition": (line(a=code("{}", when="x = 1")).text, "INVALID_EXPRESSION"),
    "odd condition": (line(a=code("{}", when={"ruby": "1"})).text, "INVALID_VALUE"),
    "unknown variable": (line(a=end("{{ inputs.x }}")).text, "INVALID_TEMPLATE"),
    "unknown filter": (line(a=end(outputs={"x": ["{{ 1 | nope }}"]})).text, "INVALID_TEMPLATE"),
    "unknown node in script": (line(a=script("nodes.b")).text, "UNKNOWN_NODE"),
    "quoted value": (line(a={"type": "query", "sql": "SELECT '{{ 1 }}'"}).text, "INVALID_TEMPLATE"),
    "no such draft": (line(a={"type": "page", "draft": "start"}).text, "UNKNOWN_NODE"),
    "custom argument": (line(a={"type": "count"}).text, "MISSING_FIELD"),
}


@pytest.mark.parametrize("case", CASES)
async def test_a_mistake_has_its_reason(chains, case):
    text, expected = CASES[case]
    assert [problem.reason for problem in (await chains.validate(text)).problems] == [expected]


async def test_what_only_looks_like_a_mistake_is_accepted(run, chains):
    chain = line(
        a=script("// nodes.gone\n({text: 'see nodes.txt', face: '😀'})"),
        b=code("nodes = {'x': 1}\n{'x': nodes['x']}", when="all(n for n in [nodes.get('a')])"),
        c=end("nodes.prose {% for id in nodes %}{{ id }}{% endfor %} {{ nodes.a.face }}"),
    )
    assert (await run(chain)).message == "nodes.prose startab 😀"

    text = """
    name: 日报
    nodes:
      - {id: on, type: start, inputs: {day: {type: date, default: 2024-03-31}, c: {default: NO}}}
      - &shared {id: a, type: code, code: input}
      - {<<: *shared, id: b}
    edges: [{from: on, to: a}, {from: a, to: b, when: true}]
    """
    assert (await chains.run(text=text)).nodes["b"] == {"day": "2024-03-31", "c": "NO"}


SAID = "a/b\t😀 \x7f\x85\u2028 \\ud83d"
SAVED = json.loads(line(a=end(outputs={SAID: SAID})).text)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + json.dumps(SAVED),
        json.dumps(SAVED, ensure_ascii=False),
        json.dumps(SAVED, separators=(",", "\n:")).replace("/", "\\/"),
        "\t" + json.dumps(SAVED, indent="\t").replace("\n", "\r\n") + "\r\n\t",
    ],
    ids=["marked", "unescaped", "broken before colons", "tabs"],
)
async def test_json_is_read_however_it_was_saved(chains, text):
    assert (await chains.run(text=text)).outputs == {SAID: SAID}


async def test_yaml_indented_with_tabs_says_so(chains):
    (problem,) = (await chains.validate("name: a\r\nnodes:\r\n\t- {id: s}\r\n")).problems
    assert (problem.line, "not tabs" in problem.message) == (3, True)


async def test_names_may_be_in_any_script(chains, client):
    await chains.put("""
    name: Дневной отчёт
    nodes:
      - {id: начало, type: start, inputs: {数量: {type: integer}}}
      - {id: 1st.step, type: code, code: "{'n': nodes['начало']['数量'] + 1}"}
      - {id: 加倍, type: code, language: javascript, code: "({n: 2 * nodes['1st.step'].n})"}
      - {id: конец, type: end, message: "{{ nodes.加倍.n }} {{ input.数量 }}"}
    edges: [{from: начало, to: 1st.step}, {from: 1st.step, to: 加倍}, {from: 加倍, to: конец}]
    """)
    assert (await client.ask('/run "Дневной отчёт" 数量=2')).reply == "6 2"


async def test_the_graph_is_drawn_with_its_labels_as_text(chains):
    chain = graph(
        ("start", "ok", 'input["a"] < 1'), "ok end", ok=approval(is_async=True), end=end()
    )
    assert (await chains.validate(chain.text)).graph.mermaid.splitlines() == [
        "flowchart TD",
        '    n0(["start<br/>start"])',
        '    n1{{"ok<br/>approval, async"}}',
        '    n2(["end<br/>end"])',
        '    n0 -.->|"input[#34;a#34;] #60; 1"| n1',
        "    n1 --> n2",
    ]
