"""Trees written with short names: "a>b>c b>d" is four nodes, and b has two children."""

import json
from itertools import pairwise

import pytest

from tallytree.graphstore.v1 import graphstore_pb2 as pb
from tallytree_graphstore.store import tables
from tallytree_runtime.ids import derive_id
from tests.support.stores import backends, looking_into

MIB = 1024 * 1024

# For the long tests, which TEST_STORE=postgres runs there.
on_one_backend = pytest.mark.parametrize(
    "server", backends("sqlite", "postgres")[:1], indirect=True
)


def id_of(name):
    return derive_id(name)


def node(name, text=None, **fields):
    data = json.dumps({"name": name, "text": name if text is None else text}, ensure_ascii=False)
    return pb.Node(**{"node_id": id_of(name), "type": "user", "data_json": data} | fields)


def edge(parent, child, **fields):
    return pb.Edge(source_node_id=id_of(parent), target_node_id=id_of(child), **fields)


def edges(paths):
    return [edge(*pair) for path in paths.split() for pair in pairwise(path.split(">"))]


def nodes(paths):
    return [node(name) for name in dict.fromkeys(paths.replace(">", " ").split())]


def chain(length):
    return ">".join(map(str, range(length)))


def names(found):
    return [json.loads(each.data_json)["name"] for each in found]


async def save(store, paths="", **fields):
    """Save to the conversation "talk", creating it if need be. Held nodes may be named again."""
    name = {} if "graph_id" in fields else {"alias": "talk"}
    usual = {"nodes": nodes(paths), "edges": edges(paths), "create_if_missing": True}
    return await store.SaveChanges(pb.SaveChangesRequest(**name | usual | fields))


async def pages(call, request):
    found = [await call(request)]
    while found[-1].next_page_token:
        request.page_token = found[-1].next_page_token
        found.append(await call(request))
    return found


async def branch(store, leaf=None, alias="talk", **fields):
    request = pb.GetBranchRequest(alias=alias, leaf_node_id=leaf and id_of(leaf), **fields)
    return [name for page in await pages(store.GetBranch, request) for name in names(page.nodes)]


async def whole(store, alias="talk"):
    """Every page of GetGraph as one message."""
    merged = pb.GraphPart()
    for page in await pages(store.GetGraph, pb.GetGraphRequest(alias=alias, page_size=1000)):
        merged.MergeFrom(pb.GraphPart(graph=page.graph, nodes=page.nodes, edges=page.edges))
    return merged


async def listed(store):
    return list((await store.ListGraphs(pb.ListGraphsRequest())).graphs)


async def search(store, query, **fields):
    found = await pages(store.SearchNodes, pb.SearchNodesRequest(query=query, **fields))
    return names(match.node for page in found for match in page.matches)


async def export(store, alias="talk"):
    return [each.part async for each in store.ExportGraph(pb.ExportGraphRequest(alias=alias))]


async def restore(store, parts, request_id=""):
    requests = (pb.ImportGraphRequest(part=part, request_id=request_id) for part in parts)
    return await store.ImportGraph(requests)


def stored_rows(home, user):
    """All that the database holds for a user, read behind the service's back."""
    with looking_into(home, "graphstore") as connection:
        return [
            row
            for table in tables.metadata.tables.values()
            for row in connection.execute(
                table.select().where(table.c.subject == user).order_by(*table.primary_key)
            )
        ]
