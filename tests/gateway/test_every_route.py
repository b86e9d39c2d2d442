"""Walks the application's own route table, so that a route can't be added and left open."""

import re

import pytest
from fastapi.routing import iter_route_contexts

from tallytree_gateway.app import create_app
from tallytree_gateway.backends import DESCRIPTORS
from tallytree_gateway.console.document import PATHS
from tests.gateway.front_end import CANCEL, INVOKE, QUERY, SERVICES, STREAM, attach, ok, query_of
from tests.media.samples import NOTES
from tests.support.gateway import hosted_gateway
from tests.support.keys import make_key

# Each of these holds no one's data. Think before adding one.
PUBLIC = {
    *PATHS,
    *("/static", "/render", "/docs", "/docs/style.css", "/redoc", "/openapi.json"),
    *("/health", "/ready", "/api/session", "/auth/login", "/auth/callback"),
}
SECRET = "wholesale"


def all_routes(site):
    app = create_app(site.services.settings, None, None, None)
    return {
        (method, route.path)
        for route in iter_route_contexts(app.routes)
        for method in route.methods or ["GET"]
    }


def private_routes(site):
    routes = all_routes(site)
    return sorted(r for r in routes if r[1] not in PUBLIC and not r[1].startswith("/render/"))


class User:
    def __init__(self, site, name):
        self.http = site.http
        self.headers = {"Authorization": f"Bearer {make_key(site.services.settings.home, name)}"}

    async def post(self, path, json=None, **options):
        return await self.http.post(path, json=json, headers=self.headers, **options)


@pytest.fixture(scope="module")
async def guarded(tmp_path_factory, databases):
    home = tmp_path_factory.mktemp("home")
    async with hosted_gateway(home, *SERVICES, sign_in="key", data=databases[:1]) as site:
        yield site


@pytest.mark.parametrize(
    "headers",
    [
        {"X-Tallytree-User": "ann", "X-Tallytree-Service-Key": "guess"},
        {"Authorization": "Bearer guess"},
        {"Cookie": "tallytree_session_0=guess:"},
    ],
    ids=["named", "token", "cookie"],
)
async def test_a_stranger_is_refused_everywhere(guarded, headers):
    rpcs = [
        ("POST", f"/api/rpc/{service}/{method.name}")
        for service, descriptor in DESCRIPTORS.items()
        for method in descriptor.methods
    ]
    routes = private_routes(guarded)
    assert ("POST", INVOKE) in routes
    for method, path in (*routes, *rpcs):
        url = re.sub(r"{.*?}", "0" * 32, path)
        response = await guarded.http.request(method, url, headers=headers)
        assert response.status_code == 401, f"{method} {path} is open"


async def test_a_stranger_gets_what_the_sign_in_screen_needs(guarded):
    for path in (*PATHS, "/static/index.html", "/docs", "/health", "/ready", "/api/session"):
        assert (await guarded.http.get(path)).status_code == 200, path


async def test_another_user_reaches_nothing_of_the_owners(guarded):
    ann, bob = User(guarded, "ann"), User(guarded, "bob")
    as_ann = {"session_id": "s1", "extra_params": {"user_id": "ann"}}
    asking = {"input_payload": {"text_content": "orders by channel"}} | as_ann
    answer = ok(await ann.post(INVOKE, asking))
    meta, page_id = answer["data"]["meta"], answer["data"]["page_schema"]["pageId"]
    ok(await ann.post("/api/uploads?file_name=own.csv", content=b"a,b\n1,2\n"))
    in_her_thread = asking | {"extra_params": {"user_id": "ann", "parent_node_id": meta["node_id"]}}

    # For each route, a request that works for its owner: the URL, the body and more headers.
    requests = {
        INVOKE: (INVOKE, in_her_thread, {}),
        STREAM: (STREAM, asking, {"Last-Event-ID": meta["run_id"]}),
        CANCEL: (CANCEL, {"stream_id": meta["run_id"]} | as_ann, {}),
        QUERY: (QUERY, query_of(answer) | as_ann, {}),
        "/api/chat": ("/api/chat", {"message": "/help", "graph_id": meta["conversation_id"]}, {}),
        "/api/attachments/{attachment_id}": (await attach(ann, "/meet", "a.vtt", NOTES), None, {}),
        # The services' own tests walk each RPC. This shows that the mirror calls as the caller.
        "/api/rpc/{service}/{method}": ("/api/rpc/sqlgen/GetPage", {"page_id": page_id}, {}),
    }
    for method, path in private_routes(guarded):
        if path.startswith("/console/api/pages/{page_id}/"):
            requests[path] = (f"{path.format(page_id=page_id)}?component=c1", {}, {})
        if path == "/api/uploads":
            continue
        assert path in requests, f"Say here how another user would try {method} {path}."
        url, body, headers = requests[path]
        headers = headers | {"X-Tallytree-User": "ann"}
        his = await guarded.http.request(method, url, json=body, headers=bob.headers | headers)
        assert his.status_code == (400 if path == QUERY else 404), path
        assert "_NOT_FOUND" in his.text
        assert SECRET not in his.text
        hers = await guarded.http.request(method, url, json=body, headers=ann.headers | headers)
        assert hers.status_code == 200, path

    ok(await bob.post("/api/uploads?file_name=own.csv&replace=true", content=b"c,d\n3,4\n"))
    catalog = ok(await ann.post("/api/rpc/sqlgen/GetCatalog", {"source": "own"}))
    assert [column["name"] for column in catalog["tables"][0]["columns"]] == ["a", "b"]
