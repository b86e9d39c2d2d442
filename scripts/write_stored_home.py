"""Write tests/stored/VERSION: a small home, its backup, and what the API said of its contents.

Run it once for each release. Every later release must still open what it wrote.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message

from tallytree import Answer, Client
from tallytree.access.v1 import access_pb2 as access
from tallytree.chains import Chain, Chains
from tallytree.graphstore.v1 import graphstore_pb2 as graphstore
from tallytree.memory.v1 import memory_pb2 as memory
from tallytree.orchestrator.v1 import orchestrator_pb2 as orchestrator
from tallytree.sqlgen.v1 import sqlgen_pb2 as sqlgen

STORED = Path(__file__).resolve().parent.parent / "tests" / "stored"
TALLYTREE = [sys.executable, "-m", "tallytree_cli"]
NOW = "2024-04-15"

SALES = """day,region,channel,amount
2024-01-05,North,web,10
2024-01-20,South,store,20
2024-02-10,North,store,40
2024-02-29,华东,web,80
2024-03-03,South,web,160
2024-03-31,North,web,320
"""
LAYER = """version: 1
tables:
  sales:
    metrics:
      takings: sum(amount)
    rows:
      - where: region = attribute('region')
"""
CAPTIONS = "WEBVTT\n\n00:00:01.000 --> 00:00:04.000\n<v Host>The warehouse moves in June.\n"


def report_chain(word: str) -> str:
    chain = Chain("report").add_node("start", "start")
    chain.add_node("total", "query", sql="SELECT SUM(amount) AS total FROM sales")
    chain.add_node("confirm", "approval", message="Send the total?")
    chain.add_node("done", "end", message=word + " {{ nodes.total.rows[0].total }}")
    return chain.add_path("start", "total", "confirm", "done").text


def fill(client: Client) -> dict[str, str]:
    """Use most of what is stored, and return the ids that a test needs."""
    header = sqlgen.UploadHeader(file_name="sales.csv", name="sales")
    parts = [{"header": header}, {"chunk": SALES.encode()}, {"end": True}]
    client.sqlgen.UploadSource(sqlgen.UploadSourceRequest(**part) for part in parts)
    client.sqlgen.SetSemanticLayer(sqlgen.SetSemanticLayerRequest(source="sales", yaml=LAYER))

    def ask(text: str, status: str = "answered", **options: Any) -> Answer:
        answer = client.ask(text, source="sales", now=NOW, **options)
        if answer.status != status:
            sys.exit(f"{text!r} was not {status}: {answer.reply}")
        return answer

    first = ask("takings by region", conversation_alias="branched")
    for text in ("only web", "by month instead"):
        ask(text, conversation_alias="branched", parent_node_id=first.node_id)
    for fact in ("Our fiscal year starts in April", "Our fiscal year starts in July"):
        client.memory.Remember(memory.RememberRequest(text=fact))
    ask("/meet", attachments=[("planning.vtt", CAPTIONS.encode())])
    chains = Chains(client)
    for word in ("Drafted", "Sent"):
        chains.put(report_chain(word))
    return {
        "page": first.page_id,
        "branched": first.conversation_id,
        "waiting_run": ask("takings by channel", "asked", review=True).run_id,
        "waiting_chain_run": chains.run("report", source="sales", now=NOW).run_id,
    }


def read_back(client: Client) -> list[dict[str, Any]]:
    """Calls that read everything, each with its replies."""
    calls = []

    def call(service: str, request: Message) -> Any:
        method = request.DESCRIPTOR.name.removesuffix("Request")
        reply = getattr(getattr(client, service), method)(request)
        replies = [reply] if isinstance(reply, Message) else list(reply)
        said = {"request": MessageToDict(request), "replies": list(map(MessageToDict, replies))}
        calls.append({"service": service, "method": method} | said)
        return replies[0]

    call("access", access.WhoAmIRequest())
    call("sqlgen", sqlgen.ListSourcesRequest())
    call("sqlgen", sqlgen.GetSemanticLayerRequest(source="sales"))
    call("sqlgen", sqlgen.ListAuditEntriesRequest())
    for page in call("sqlgen", sqlgen.ListPagesRequest()).pages:
        call("sqlgen", sqlgen.GetPageRequest(page_id=page.page_id))
    nodes = []
    for graph in call("graphstore", graphstore.ListGraphsRequest()).graphs:
        nodes += call("graphstore", graphstore.GetGraphRequest(graph_id=graph.graph_id)).nodes
    attached = {each for n in nodes for each in json.loads(n.data_json).get("attachment_ids", ())}
    for attachment_id in sorted(attached):
        call("orchestrator", orchestrator.GetAttachmentRequest(attachment_id=attachment_id))
    call("memory", memory.ListMemoriesRequest(include_superseded=True))
    for run in call("orchestrator", orchestrator.ListRunsRequest()).runs:
        if run.state == orchestrator.RUN_STATE_AWAITING_INPUT:
            call("orchestrator", orchestrator.WatchRunRequest(run_id=run.run_id))
    for revision in (1, 2):
        call("orchestrator", orchestrator.GetChainRequest(name="report", revision=revision))
    return calls


def run(*arguments: str | Path) -> str:
    return subprocess.check_output([*TALLYTREE, *arguments], text=True).strip()


@contextmanager
def serving() -> Iterator[str]:
    arguments = [*TALLYTREE, "up", "--port", "0", "--http-port", "0"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as server:
        try:
            said = server.stdout.readline() if server.stdout else ""
            if not (address := re.search(r"listening on (\S+)\.", said)):
                sys.exit("`tallytree up` did not start.")
            yield address[1]
        finally:
            server.terminate()
            server.communicate()


def main() -> None:
    target = STORED / version("tallytree")
    if target.exists():
        sys.exit(f"{target} exists. Delete it first, but only if that version is not released.")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        home, result = Path("home").resolve(), Path("result")
        for name in [name for name in os.environ if name.startswith("TALLYTREE_")]:
            del os.environ[name]
        settings = {"HOME": str(home), "SIGN_IN": "key", "TIME_ZONE": "UTC", "LOG_LEVEL": "warning"}
        os.environ.update({f"TALLYTREE_{name}": value for name, value in settings.items()})
        rights = ["--role=analyst", "--attribute=region=North", "--attribute=region=华东"]
        key = run("key", "create", "ann", *rights)
        with serving() as address, Client(address, token=key) as client:
            # The key opens this sample and nothing else.
            contents = {"sample_key": key, "ids": fill(client), "calls": read_back(client)}
        (result / "home").mkdir(parents=True)
        run("backup", result / "backup.zip")
        for path in (*home.glob("*.sqlite"), home / "keys.json"):
            if os.fsencode(home.parent) in path.read_bytes():
                sys.exit(f"{path.name} holds a path of this machine.")
            shutil.copyfile(path, result / "home" / path.name)
        text = json.dumps(contents, ensure_ascii=False, indent=1)
        (result / "contents.json").write_text(text + "\n", "utf-8")
        shutil.copytree(result, target, copy_function=shutil.copyfile)
        os.chdir(STORED)
    print(f"Wrote {target}.")


if __name__ == "__main__":
    main()
