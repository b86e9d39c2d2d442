"""`source upload`, `page share` and `audit`."""

from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree_runtime.ids import new_id
from tests.cli.checks import assert_fails
from tests.cli.in_process import InProcess


def test_a_file_is_uploaded_replaced_and_erased(command):
    sales = command.folder / "sales.csv"
    sales.write_text("city,amount\nOslo,1\n")
    assert "sales: 1 row, 2 columns" in command.run("source", "upload", sales).stdout
    sales.write_text("city,amount\nOslo,1\nCork,2\n")
    assert_fails(command.run("source", "upload", sales), 1, "Replace it")
    source = command.run("source", "upload", sales, "--replace", "--json").json["source"]
    assert (source["location"], source["uploaded"]) == ("upload:sales.csv", True)
    assert "erased" in command.run("source", "remove", "sales").stdout
    assert "not an ordinary file" in command.run("source", "upload", command.folder).stderr


def test_a_page_is_shared_and_its_viewers_query_is_audited(command, client, shared_up):
    proposal = pb.Proposal(title="Tags", components=[pb.Component(sql="SELECT count(*) FROM tags")])
    page_id = client.sqlgen.BuildPage(pb.BuildPageRequest(proposal=proposal)).page.page_id
    name = new_id()
    viewer = InProcess(command.folder, home=shared_up[1], user=name)
    assert_fails(viewer.run("page", "query", page_id), 1, "There is no page")

    assert f"shared with {name}" in command.run("page", "share", page_id, "--user", name).stdout
    assert [p["sharing"] for p in viewer.run("page", "list", "--json").json["pages"]] == [None]
    assert viewer.run("page", "query", page_id[:8], "--json").json["results"][0]["rows"] == [[3]]
    assert_fails(viewer.run("page", "delete", page_id), 1, "Only its owner")
    assert "private" in command.run("page", "share", page_id, "--private").stdout

    (entry,) = command.run("audit", "--user", name, "--json").json["entries"]
    assert (entry["route"], entry["outcome"], entry["page_id"]) == ("page", "succeeded", page_id)
    assert "shop" in command.run("audit", "--user", name, "--since", "2020-01-01").stdout
    assert "no such" in command.run("audit", "--user", name, "--until", "2020-01-01").stdout
