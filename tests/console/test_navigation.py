from playwright.async_api import expect

from tallytree.orchestrator.v1.orchestrator_pb2 import ListRunsRequest
from tests.console.conftest import REFUSED
from tests.console.driving import expect_figures

BY_CHANNEL = {"retail": 4, "online": 3, "wholesale": 1}
BY_STATUS = {"delivered": 5, "pending": 2, "returned": 1}


async def test_an_edit_starts_a_sibling_and_the_tree_works_by_keyboard(visit):
    async with visit() as console:
        keys = console.page.keyboard
        await console.ask("number of orders by channel")
        await console.button("Edit this message").click()
        await console.thread.get_by_role("textbox").fill("number of orders by status")
        await keys.press("Enter")
        await expect_figures(console.shown, **BY_STATUS)

        await console.button("Previous branch").click()
        await expect(console.said).to_have_text(["number of orders by channel"])
        await expect(console.button("Next branch")).to_be_focused()

        await console.selected.focus()
        await keys.press("ArrowDown")
        await keys.press("Enter")
        await expect(console.said).to_have_text(["number of orders by status"])
        await keys.press("ArrowUp")
        await keys.press("Shift+Enter")
        await expect_figures(console.compared, **BY_CHANNEL)


async def test_a_conversation_is_renamed_found_and_deleted_with_its_runs(visit, site):
    async with visit(expected=REFUSED) as console:
        page = console.page
        await console.ask("number of products by category")
        address, runs = page.url, ListRunsRequest(conversation_id=console.conversation_id)
        listed = page.get_by_role("navigation", name="Conversations").get_by_role("link")
        manage = console.button("Rename or delete", page.get_by_role("main"))

        await console.choose(manage, "Rename")
        await console.dialog.get_by_label("Name").fill("<i>Stocktaking</i>")
        await console.button("Save").click()
        await expect(page).to_have_title("<i>Stocktaking</i> · Tallytree")
        await page.get_by_role("searchbox").fill("stocktak")
        await expect(listed).to_have_text(["<i>Stocktaking</i>"])
        await page.get_by_role("searchbox").fill("products.category")
        await expect(listed).to_contain_text(["products.category"])

        await console.choose(manage, "Delete")
        await console.button("Delete", console.dialog).click()
        await expect(listed).to_have_count(0)
        assert not (await site.services.caller(None).orchestrator.ListRuns(runs)).runs
        await page.goto(address)
        await expect(page.get_by_role("main")).to_contain_text("This conversation is not here")


async def test_a_phone_shows_one_part_at_a_time(visit):
    phone = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}
    async with visit(**phone) as console:
        page = console.page
        await console.message.fill("number of orders by channel")
        await console.button("Send").tap()
        await console.thread.locator(".page-link").tap()
        await expect_figures(console.shown, **BY_CHANNEL)
        await expect(console.thread).to_be_hidden()
        assert await page.evaluate("document.documentElement.scrollWidth") == 360

        await console.button("Tree").tap()
        await expect(console.selected).to_be_in_viewport()
        await console.button("Navigation").tap()
        await page.get_by_role("link", name="Saved pages").tap()
        await expect(page.get_by_role("heading", level=1)).to_have_text("Saved pages")
        await expect(page.get_by_role("link", name="Memories")).to_be_hidden()
