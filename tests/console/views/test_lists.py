"""The views of saved pages, memories and sources."""

from playwright.async_api import expect

from tallytree.memory.v1 import memory_pb2
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tests.console.conftest import REFUSED
from tests.console.views import saved
from tests.console.views.saved import MARKUP, save
from tests.support.shop import make_database


async def act(page, name, action):
    await page.get_by_role("button", name=f"Actions for “{name}”").click()
    await page.get_by_role("menuitem", name=action).click()


async def confirm(page, action):
    await page.get_by_role("dialog").get_by_role("button", name=action, exact=True).click()
    await expect(page.get_by_role("dialog")).to_have_count(0)


async def test_pages_are_found_opened_and_deleted(me, site, visit):
    await save(me, f"Listed {MARKUP}", saved.EVERY_TYPE[0])
    ann = site.services.caller("ann")
    theirs = await save(ann, "Listed by Ann", saved.EVERY_TYPE[0])
    await ann.sqlgen.SharePage(pb.SharePageRequest(page_id=theirs, sharing={"everyone": True}))
    async with visit("/pages") as page:
        await page.get_by_role("searchbox", name="Search pages").fill("listed")
        titles = page.locator(".item-title")
        await expect(titles).to_have_text(["Listed by Ann", f"Listed {MARKUP}"])
        await act(page, f"Listed {MARKUP}", "Delete")
        await confirm(page, "Delete")
        await expect(titles).to_have_text(["Listed by Ann"])
        await titles.click()
        await expect(page.locator(".value")).to_have_text("765")
        await expect(page.get_by_text("Shared by ann")).to_be_visible()
    mine = await me.sqlgen.ListPages(pb.ListPagesRequest())
    assert not [one for one in mine.pages if one.title.startswith("Listed")]


async def test_memories_are_added_found_edited_and_forgotten(me, visit):
    april, july = (f"Our fiscal year starts in {month}" for month in ("April", "July"))
    async with visit("/memories") as page:
        await expect(page.get_by_text("Nothing is remembered yet")).to_be_visible()
        titles = page.get_by_role("main").locator(".item-title")
        for text in (april, MARKUP):
            await page.get_by_role("button", name="Add a fact").click()
            await page.get_by_label("What to remember").fill(text)
            await confirm(page, "Save")
        await expect(titles).to_have_text([MARKUP, april])

        await page.get_by_role("searchbox", name="Search memories").fill("fiscal year")
        await expect(titles).to_have_text([april])
        await page.get_by_role("button", name="Edit").click()
        await page.get_by_label("What to remember").fill(july)
        await confirm(page, "Save")
        await act(page, july, "History")
        await expect(page.get_by_role("dialog").locator(".item-title")).to_have_text([july, april])
        await confirm(page, "Close")
        await act(page, july, "Forget")
        await confirm(page, "Forget")
        await expect(page.get_by_text("No memory matches")).to_be_visible()
    held = await me.memory.ListMemories(memory_pb2.ListMemoriesRequest(include_superseded=True))
    assert [memory.text for memory in held.memories] == [MARKUP]


async def test_an_upload_shows_its_notes_and_takes_a_semantic_layer(me, visit):
    content = b"city,amount\nOslo,1\nCork,2\nTotal,3\n"
    async with visit("/sources", expected=REFUSED) as page:
        async with page.expect_file_chooser() as choosing:
            await page.get_by_role("button", name="Upload a file").click()
        file = {"name": "visits.csv", "mimeType": "text/csv", "buffer": content}
        await (await choosing.value).set_files(file)
        await expect(page.locator(".source > .notice")).to_contain_text("left out totals")
        await expect(page.get_by_role("row", name="amount")).to_contain_text("Measure")

        await page.get_by_role("button", name="Semantic layer").click()
        editor = page.get_by_role("textbox", name="Semantic layer")
        layer = "version: 1\ntables:\n  visits:\n    metrics:\n      takings: sum(%s)\n"
        await editor.fill(layer % "amont")
        await page.reload()
        await expect(editor).to_have_value(layer % "amont")
        await page.get_by_role("button", name="Save").click()
        await expect(page.locator(".editor-problems b")).to_have_text("Line 5")
        await editor.fill(layer % "amount")
        await editor.press("Control+s")
        await expect(page.get_by_text("Saved and in use")).to_be_visible()
        await page.get_by_role("button", name="Tables").click()
        await expect(page.get_by_text("takings")).to_be_visible()

        source = (await me.sqlgen.GetSource(pb.GetSourceRequest(source="visits"))).source
        asking = page.get_by_role("link", name="Ask about this")
        await expect(asking).to_have_attribute("href", f"/?source={source.source_id}")


async def test_a_database_is_connected_read_again_and_removed(shop, visit):
    path = shop.with_name("branch.sqlite")
    async with visit("/sources", expected=REFUSED) as page:
        await page.get_by_role("button", name="Connect a database").click()
        await page.get_by_label("URL or path").fill(str(path))
        await page.keyboard.press("Enter")
        await expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text(path.name)
        make_database(path)
        await confirm(page, "Connect")
        await expect(page.get_by_text("region_id → regions.id")).to_be_visible()

        make_database(path, "CREATE TABLE vans (id INTEGER PRIMARY KEY, plate TEXT)")
        await act(page, "branch", "Read it again")
        await expect(page.get_by_role("heading", name="vans")).to_be_visible()
        await page.get_by_role("searchbox", name="Search tables").fill("plate")
        await expect(page.locator(".catalog-table h2")).to_have_text(["vans"])
        await act(page, "branch", "Remove")
        await confirm(page, "Remove")
        await expect(page.get_by_role("link", name="shop")).to_be_visible()
        await expect(page.get_by_role("link", name="branch")).to_have_count(0)
