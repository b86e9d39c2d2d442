import pytest
import structlog

from tallytree.errors import InvalidArgument, NotFound, PermissionDenied, Unavailable
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tests.sqlgen.service.calls import add, preview, rows_of, source_names
from tests.support.databases import PASSWORD, SERVER_DIALECTS, USER
from tests.support.errors import fails_with
from tests.support.hosting import free_port, hosted

COUNT = "SELECT count(*) FROM t"
ONE_ROW = "CREATE TABLE t (x INTEGER); INSERT INTO t VALUES (1)"


@pytest.fixture(scope="module", params=SERVER_DIALECTS)
def url(databases, request):
    return databases.create(request.param, ONE_ROW).location


def bare(url):
    return url.replace(f"{USER}:{PASSWORD}@", "")


async def test_credentials_reach_no_reply_error_or_log(operator, url, caplog):
    port = url.rpartition(":")[2].partition("/")[0]
    failing = [
        (url.replace(PASSWORD, f"{PASSWORD}2"), PermissionDenied, "DATA_LOGIN_FAILED"),
        (f"{url}_absent", NotFound, "DATA_NOT_FOUND"),
        (url.replace(port, str(free_port())), Unavailable, "DATA_UNAVAILABLE"),
        (f"{url}?{PASSWORD}=1", InvalidArgument, "INVALID_LOCATION"),
        (f"{url}?sslmode={PASSWORD}", InvalidArgument, "INVALID_LOCATION"),
        (f"{url}?sslmode=require", Unavailable, "DATA_UNAVAILABLE"),
        *(
            (url.replace(PASSWORD, f"12{sign}{PASSWORD}"), InvalidArgument, "INVALID_LOCATION")
            for sign in "/?#"
        ),
        (f"/folder/{url}", InvalidArgument, "INVALID_LOCATION"),
        (f"jdbc:{url}", InvalidArgument, "NOT_A_DATABASE"),
    ]
    said = []
    with structlog.testing.capture_logs() as logs:
        for location, kind, reason in failing:
            with fails_with(kind, reason) as caught:
                await add(operator, location)
            said.append(caught.value.message)
        with fails_with(NotFound, "SOURCE_NOT_FOUND") as caught:
            await preview(operator, COUNT, source=url)
        source = await add(operator, url)
        said += [caught.value.message, source, await operator.ListSources(pb.ListSourcesRequest())]
    assert source.location == bare(url)
    assert logs
    everything = f"{said} {logs} {caplog.text}"
    assert PASSWORD not in everything
    assert USER not in everything


async def test_any_spelling_of_a_url_is_the_same_source(operator, url):
    source = await add(operator, url)
    other_scheme = url.replace("postgresql:", "postgres:").replace("mysql:", "mariadb+pymysql:")
    in_query = f"{bare(url)}?user={USER}&password={PASSWORD.replace('-', '%2D')}"
    for spelling in (other_scheme, in_query, bare(url)):
        assert await add(operator, spelling) == source
    with fails_with(PermissionDenied, "DATA_LOGIN_FAILED"):
        await add(operator, url.replace(PASSWORD, "wrong"))
    assert rows_of(await preview(operator, COUNT, source=source.name)) == [(1,)]


async def test_a_user_may_connect_only_to_an_allowed_database(home, url, tmp_path):
    port = url.rpartition(":")[2].partition("/")[0]
    refused = [
        f"{url}2",
        url.replace(port, str(free_port())),
        bare(url),
        *(f"{url}?{option}={tmp_path}" for option in ("host", "passfile", "unix_socket", "ssl_ca")),
        f"{url}?dbname=other",
    ]
    async with hosted(home, "sqlgen", allowed_data=(bare(url),)) as server:
        ann = server.caller("ann").sqlgen
        for location in refused:
            with fails_with(PermissionDenied, "LOCATION_NOT_ALLOWED"):
                await add(ann, location)
        assert await source_names(ann) == []
        await add(ann, f"{url}?sslmode=disable", name="mine")
        assert rows_of(await preview(ann, COUNT, source="mine")) == [(1,)]
    async with hosted(home, "sqlgen") as server:
        with fails_with(PermissionDenied, "LOCATION_NOT_ALLOWED"):
            await preview(server.caller("ann").sqlgen, COUNT, source="mine")


async def test_a_user_never_borrows_the_servers_credentials(home, url, tmp_path, monkeypatch):
    (tmp_path / "pgpass").write_text(f"*:*:*:*:{PASSWORD}\n")
    (tmp_path / "pgpass").chmod(0o600)
    monkeypatch.setenv("PGPASSFILE", str(tmp_path / "pgpass"))
    monkeypatch.setenv("PGPASSWORD", PASSWORD)
    no_password = url.replace(f":{PASSWORD}", "")
    async with hosted(home, "sqlgen", data=(url,), allowed_data=(url,)) as server:
        ann = server.caller("ann").sqlgen
        assert (await add(ann, no_password)).shared
        with fails_with(PermissionDenied, "DATA_LOGIN_FAILED"):
            await add(ann, no_password, name="mine")
        if url.startswith("postgresql"):
            await add(server.caller("olga", operator=True).sqlgen, no_password, name="mine")


async def test_a_changed_password_is_given_by_adding_the_source_again(databases, operator):
    database = databases.create("postgres", ONE_ROW)
    database.execute("CREATE USER reader PASSWORD 'old'; GRANT SELECT ON t TO reader")
    database.execute("CREATE TABLE private (x INTEGER)")
    old = database.location.replace(f"{USER}:{PASSWORD}", "reader:old")
    source = await add(operator, old, name="db")
    catalog = await operator.GetCatalog(pb.GetCatalogRequest(source="db"))
    assert [table.name for table in catalog.tables] == ["t"]
    database.execute("ALTER USER reader PASSWORD 'n@w/密'")
    with fails_with(PermissionDenied, "DATA_LOGIN_FAILED"):
        await preview(operator, COUNT, source="db")
    assert await add(operator, old.replace(":old", ":n%40w%2F密")) == source
    assert rows_of(await preview(operator, COUNT, source="db")) == [(1,)]


async def test_a_postgresql_url_chooses_a_schema(databases, operator):
    script = f'{ONE_ROW}; CREATE SCHEMA "My Sales"; CREATE TABLE "My Sales".t (y INTEGER)'
    url = databases.create("postgres", script).location
    public, sales = await add(operator, url), await add(operator, f"{url}?schema=My%20Sales")
    assert sales.name == f"{public.name}-My Sales"
    assert rows_of(await preview(operator, COUNT, source=public.name)) == [(1,)]
    assert rows_of(await preview(operator, "SELECT count(y) FROM t", source=sales.name)) == [(0,)]
    with fails_with(InvalidArgument, "NOT_A_DATABASE", "no tables"):
        await add(operator, f"{url}?schema=absent")
