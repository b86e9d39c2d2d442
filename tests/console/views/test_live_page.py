import asyncio
from datetime import UTC, datetime

from playwright.async_api import expect

from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tests.console.conftest import REFUSED
from tests.console.views import saved
from tests.console.views.saved import save


def card(page, number):
    return page.locator(f"[data-component=c{number}]")


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


async def expect_total(page, text):
    await expect(page.locator(".live-page")).to_have_attribute("aria-busy", "false")
    await expect(card(page, 1).locator(".value")).to_have_text(text)


async def test_every_type_fits_a_phone_and_clicks_filter_the_rest(me, visit):
    address = f"/pages/{await save(me, 'Shop', *saved.EVERY_TYPE)}"
    async with visit(address, viewport={"width": 360, "height": 740}) as page:
        await expect(page.locator(".panel svg")).to_have_count(7)
        await expect(page.locator(".card")).to_have_count(9)
        assert await page.locator(".view-host").evaluate("host => host.scrollWidth") <= 360

        retail = button(card(page, 2), "channel: retail; total: 165")
        await retail.click()
        await expect_total(page, "165")
        await expect(
            card(page, 2).get_by_role("button", pressed=False, name="total")
        ).to_have_count(2)
        await card(page, 4).get_by_role("button", name="city: Cork").press("Enter")
        await expect_total(page, "35")
        await expect(button(page, "Clear City: Cork")).to_be_in_viewport()

        await page.reload()
        await expect_total(page, "35")
        await expect(card(page, 2).get_by_role("button", pressed=True)).to_have_count(1)
        await button(page, "Clear Channel: retail").click()
        await expect_total(page, "100")


async def test_a_click_filters_by_the_value_and_not_its_label(me, visit):
    async with visit(f"/pages/{await save(me, 'Transfers', *saved.TRANSFERS)}") as page:
        await card(page, 2).get_by_role("button", name="9007199254740992").focus()
        await page.keyboard.press("ArrowRight")
        await expect(page.get_by_role("tooltip")).to_contain_text("9007199254740993")
        await page.keyboard.press("Enter")
        await expect_total(page, "320")
        await page.keyboard.press("Space")
        await expect_total(page, "4,321")

        for note, amount in (("(none)", "1"), ("(none)", "20"), (saved.MARKUP, "300")):
            await button(card(page, 3), f"note: {note}; amount: {amount}").press("Enter")
            await expect_total(page, amount)
        await expect(page.locator(".filter.clicked")).to_have_text(f"Note: {saved.MARKUP}")


async def test_each_kind_of_filter_requeries_and_stays_in_the_address(me, visit):
    parts = [saved.EVERY_TYPE[index] for index in (0, 3, 6)]
    async with visit(f"/pages/{await save(me, 'Filters', *parts)}", timezone_id="UTC") as page:
        await page.clock.set_fixed_time(datetime(2024, 3, 31, 12, tzinfo=UTC))
        bar, popover = page.get_by_role("group", name="Filters"), page.get_by_role("dialog")
        await button(bar, "Ordered at").click()
        await button(popover, "Last month").click()
        await expect_total(page, "20")
        await page.clock.set_fixed_time(datetime(2024, 4, 2, 12, tzinfo=UTC))
        await page.reload()
        await expect_total(page, "270")
        await bar.get_by_role("button", name="Ordered at Last month · Mar 1").click()
        await popover.get_by_label("First day").fill("2024-02-01")
        await button(popover, "Apply").click()
        await expect_total(page, "290")

        await button(bar, "City").click()
        await popover.get_by_role("searchbox").fill("京")
        await expect(popover.get_by_role("checkbox")).to_have_count(1)
        await popover.get_by_label("北京").check()
        await button(popover, "Apply").click()
        await expect_total(page, "110")

        await button(bar, "Total").click()
        await popover.get_by_label("At least").fill("20.5")
        await page.keyboard.press("Enter")
        await expect_total(page, "90")
        await page.reload()
        await expect_total(page, "90")

        await page.goto(page.url[:-9])
        await expect(page.get_by_text("cut short or damaged")).to_be_visible()
        await button(page, "Reset filters").click()
        await expect_total(page, "765")


async def test_a_late_answer_does_not_replace_a_later_one(me, visit):
    async with visit(f"/pages/{await save(me, 'Race', *saved.EVERY_TYPE[:2])}") as page:
        await expect_total(page, "765")
        held = asyncio.Queue()
        await page.route("**/view", held.put, times=1)
        await card(page, 2).get_by_role("button", name="retail").press("Enter")
        slow = await held.get()
        async with page.expect_event("requestfailed"):
            await card(page, 2).get_by_role("button", name="online").press("Enter")
            await expect_total(page, "290")
            await slow.continue_()
        await expect_total(page, "290")


async def test_a_page_leaves_as_sql_files_and_a_shared_link(me, site, visit):
    page_id = await save(me, "Export", saved.TRANSFERS[1], saved.READINGS)
    permissions = ["clipboard-read", "clipboard-write"]
    async with visit(f"/pages/{page_id}", permissions=permissions, expected=REFUSED) as page:

        async def download(opener, item):
            await button(page, opener).click()
            async with page.expect_download() as started:
                await page.get_by_role("menuitem", name=item).click()
            file = await started.value
            return file.suggested_filename, (await file.path()).read_bytes()

        await card(page, 1).get_by_text("SQL", exact=True).click()
        await button(card(page, 1), "Copy").click()
        await expect(button(card(page, 1), "Copied")).to_be_visible()
        assert "FROM transfers" in await page.evaluate("navigator.clipboard.readText()")

        name, content = await download("Download “Accounts”", "PNG")
        assert (name, content[:4]) == ("Accounts.png", b"\x89PNG")
        name, _ = await download("Download “Readings”", "CSV")
        assert name == "Readings (first 1,200 rows).csv"
        await expect(page.get_by_text("only the first 1,200 rows")).to_be_visible()
        name, content = await download("Export the page", "HTML")
        assert (name, b"9007199254740993" in content) == ("Export.html", True)

        await button(page, "Share").click()
        await page.get_by_label("People I name").check()
        await page.get_by_role("textbox", name="People").fill("ann")
        await button(page, "Save").click()
        await expect(page.get_by_text("Shared", exact=True)).to_be_visible()
        seen = await site.services.caller("ann").sqlgen.GetPage(pb.GetPageRequest(page_id=page_id))
        assert seen.page.title == "Export"

        await me.sqlgen.DeletePage(pb.DeletePageRequest(page_id=page_id))
        await button(page, "Refresh").click()
        await expect(page.get_by_text("This page isn't here")).to_be_visible()
        await expect(card(page, 1)).to_be_hidden()
