"""Short ways to write a chain and to read its result."""

from pathlib import Path

from tallytree.chains import Chain

EXAMPLES = Path(__file__).parents[2] / "examples" / "chains"
PLUGIN = Path(__file__).with_name("plugin")


def line(**nodes):
    """The start, then these nodes one after another."""
    return graph(" ".join(["start", *nodes]), **nodes)


def graph(*paths, **nodes):
    """A path is ids with spaces between, or (from, to, when). A node not described is empty."""
    chain = Chain("test").add_node("start", "start", **nodes.pop("start", {}))
    for path in paths:
        if isinstance(path, str):
            chain.add_path(*path.split())
        else:
            chain.add_edge(*path)
    ids = dict.fromkeys(edge["to"] for edge in chain.edges)
    for id_ in ids:
        chain.add_node(id_, **nodes.get(id_) or code("{}"))
    return chain


def code(text, **fields):
    return {"type": "code", "code": text, **fields}


def script(text, **fields):
    return code(text, language="javascript", **fields)


def end(message="", **fields):
    return {"type": "end", "message": message, **fields}


def approval(message="Go on?", **fields):
    return {"type": "approval", "message": message, **fields}


def query(sql, **fields):
    return {"type": "query", "sql": sql, **fields}


def page(request=None, **fields):
    return {"type": "page", **({"request": request} if request else {}), **fields}


def counter(file, gate="", fail_below=0, **fields):
    arguments = {"file": str(file), "gate": str(gate), "fail_below": fail_below}
    return {"type": "count", "arguments": arguments, **fields}


def count_in(file):
    return len(file.read_text()) if file.exists() else 0


def ran(result):
    return [step.node for step in result.steps if step.status == "succeeded"]


def skipped(result):
    return {step.node for step in result.steps if step.status == "skipped"}


def reason(result):
    return result.answer.problem and result.answer.problem.reason
