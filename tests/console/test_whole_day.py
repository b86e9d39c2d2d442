"""One person's day, from an empty home, with all four services and no language model."""

from playwright.async_api import expect

from tests.console.driving import Console, expect_figures
from tests.support.browser import visiting
from tests.support.gateway import hosted_gateway

SCRIPT = "<script>document.title='ran'</script>"
SALES = f"""day,region,channel,product,amount
2024-01-05,North,retail,Kite,100
2024-01-20,North,online,Lamp,40
2024-02-03,South,retail,Kite,25
2024-02-17,South,online,{SCRIPT},7
2024-03-09,North,retail,Lamp,10
2024-03-28,West,online,Kite,300
Total,,,,482
"""


async def test_a_whole_day(browser, tmp_path):
    async with hosted_gateway(tmp_path) as site, visiting(browser, site.url) as page:
        console = Console(page)
        for step in (
            upload,
            ask,
            follow_up,
            branch,
            filter_the_page,
            approve_across_a_reload,
            open_a_saved_page,
            use_and_forget_a_memory,
        ):
            await step(console, page)


async def upload(console, page):
    await expect(page.get_by_role("heading", name="Start with your data")).to_be_visible()
    async with page.expect_file_chooser() as choosing:
        await console.button("Upload a file").click()
    file = {"name": "sales.csv", "mimeType": "text/csv", "buffer": SALES.encode()}
    await (await choosing.value).set_files(file)

    await expect(console.button("Data source: sales")).to_be_visible()
    await expect(page.locator(".import-notes")).to_contain_text("line 8")
    await expect(page.locator(".idea", has_text="by region").first).to_be_visible()


async def ask(console, page):
    await console.ask("total amount by region")
    await expect_figures(console.shown, North=150, South=32, West=300)


async def follow_up(console, page):
    await console.ask("only retail")
    await expect_figures(console.shown, North=110, South=25)


async def branch(console, page):
    await console.turn("total amount by region").click()
    await expect_figures(console.shown, North=150, South=32, West=300)
    await console.ask("by channel")
    await expect(console.said).to_have_text(["total amount by region", "by channel"])
    await console.choose(console.button("Compare"), "only retail")

    await page.reload()
    await expect_figures(console.shown, retail=135, online=347)
    await expect_figures(console.compared, North=110, South=25)
    await console.button("Stop comparing").click()


async def filter_the_page(console, page):
    await console.turn("total amount by region").click()
    await console.shown.get_by_role("button", name="Region").first.click()
    await page.get_by_role("checkbox", name="South").check()
    await console.button("Apply").click()
    await expect_figures(console.shown, South=32)

    await page.reload()
    await expect(console.selected).to_have_attribute("aria-label", "total amount by region")
    await expect_figures(console.shown, South=32)


async def approve_across_a_reload(console, page):
    await page.get_by_role("switch", name="Review").check()
    await console.ask("total amount by product")
    await expect(console.approval).to_contain_text("Show this page?")
    await console.button("Approve").click()
    await expect(console.approval).to_contain_text("GROUP BY")
    await console.message.fill("a thought for later")

    await page.reload()
    await expect(console.message).to_have_value("a thought for later")
    await expect(console.approval).to_contain_text("GROUP BY")
    await console.button("Approve").click()
    await expect(console.shown.get_by_role("heading").first).to_contain_text("by product")
    await page.get_by_role("switch", name="Review").uncheck()


async def open_a_saved_page(console, page):
    await page.get_by_role("link", name="Saved pages").click()
    await page.get_by_role("main").get_by_role("link", name="by product").click()
    await page.wait_for_url("**/pages/*")

    await page.reload()
    await page.get_by_text("Rows (3)").click()
    await expect(page.get_by_role("cell", name=SCRIPT)).to_be_visible()
    assert await page.title() != "ran"


async def use_and_forget_a_memory(console, page):
    fact = "my region is North"
    await page.get_by_role("link", name="New conversation").click()
    await console.ask(fact)
    await console.ask("total amount by channel in my region")
    await expect_figures(console.shown, retail=110, online=40)
    await page.get_by_text("Shaped by 1 memory").click()
    await expect(page.locator(".memory-list li")).to_have_text(fact)

    await page.get_by_role("link", name="Manage memories").click()
    await console.choose(page.get_by_role("main").get_by_role("button", name=fact), "Forget")
    await console.button("Forget", console.dialog).click()
    await expect(page.get_by_role("main").get_by_text(fact)).to_have_count(0)

    await page.get_by_role("link", name="New conversation").click()
    await console.ask("total amount by channel in my region")
    await expect(console.thread).not_to_contain_text("North")
    await expect(console.shown).to_contain_text("No page yet")
