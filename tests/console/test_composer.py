from playwright.async_api import expect

from tests.console.conftest import REFUSED
from tests.console.driving import expect_figures
from tests.support.scripted_model import Reply, drawn

SUBTITLES = b"WEBVTT\n\n00:00:02.000 --> 00:00:04.000\n<v Vera>Revenue looks low.\n"


async def test_enter_confirms_a_chinese_word_without_sending(visit):
    async with visit() as console:
        keys = await console.page.context.new_cdp_session(console.page)
        await console.message.click()
        typing = {"text": "dingdan", "selectionStart": 7, "selectionEnd": 7}
        await keys.send("Input.imeSetComposition", typing)
        await keys.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter"})
        await keys.send("Input.insertText", {"text": "订单数量"})

        await console.message.press("Enter")
        await expect(console.said).to_have_text(["订单数量"])


async def test_the_clock_is_the_browsers(visit):
    async with visit(timezone_id="Asia/Shanghai") as console:
        async with console.page.expect_request("**/StartRun") as sent:
            await console.page.locator(".idea").first.click()
        assert (await sent.value).post_data_json["clock"] == {"time_zone": "Asia/Shanghai"}
        await console.replied()


async def test_commands_are_hinted_and_take_and_make_files(visit, model):
    async with visit() as console:
        page = console.page
        png = await page.screenshot(clip={"x": 0, "y": 0, "width": 40, "height": 30})
        model.add(Reply(json={"data": [drawn(png)]}), "A corner.", "Blue.")

        await console.message.fill("/ima")
        await expect(page.get_by_role("option")).to_have_text(["/image PROMPTmakes a picture"])
        await console.message.press("Enter")
        await expect(console.message).to_have_value("/image ")
        await console.ask("/image a corner")
        await expect(page.get_by_role("img", name="a corner")).to_have_js_property(
            "naturalWidth", 40
        )

        await console.drop("corner.png", png)
        await expect(console.message).to_have_value("/analyze ")
        await page.reload()
        await expect(console.button("Remove corner.png")).to_be_visible()
        await console.ask("/analyze what is it?")
        assert model.requests[-1].images == [png]

        await console.drop("weekly.vtt", SUBTITLES)
        await expect(console.message).to_have_value("/meet ")
        await console.ask("/meet")
        await expect(console.thread).to_contain_text("Vera")


async def test_a_file_is_imported_again_in_the_encoding_that_the_user_names(visit):
    async with visit() as console:
        page = console.page
        await console.drop("towns.csv", "town,guests\nPlzeň,3\nTřebíč,5\n".encode("cp1250"))
        await expect(page.locator(".import-notes")).to_contain_text(
            "read as cp1252. If its letters look wrong, import it again with another encoding."
        )
        await page.get_by_role("link", name="Sources").click()
        await page.get_by_role("button", name="Actions for “towns”").click()
        await page.get_by_role("menuitem", name="Import again…").click()
        await console.dialog.get_by_label("Which encoding").fill("cp1250")
        await console.button("Import").click()
        await expect(console.dialog).to_have_count(0)

        await page.get_by_role("link", name="towns").click()
        await page.get_by_role("link", name="Ask").click()
        await console.ask("total guests by town")
        await expect_figures(console.shown, Plzeň=3, Třebíč=5)


async def test_a_file_that_needs_its_delimiter_named_is_asked_about(visit):
    async with visit(expected=REFUSED) as console:
        await console.drop("kinds.txt", b"kind\ntour\ntalk\n")
        await expect(console.dialog).to_contain_text("it reads as text, not as a table")
        await console.dialog.get_by_label("Tabs").check()
        await console.button("Import").click()
        await expect(console.button("Data source: kinds")).to_be_visible()


async def test_a_message_whose_answer_is_lost_is_sent_again_with_its_key(visit):
    keys = []

    async def lose_the_first_answer(route):
        keys.append(route.request.headers["idempotency-key"])
        response = await route.fetch()
        await (route.fulfill(response=response) if keys[1:] else route.abort())

    async with visit(expected="Failed to load resource") as console:
        await console.page.route("**/StartRun", lose_the_first_answer)
        await console.message.fill("number of orders")
        await console.message.press("Enter")
        await expect(console.page.get_by_text("reach the server")).to_be_visible()
        await console.ask("number of orders")
        await console.ask("number of orders")

    assert keys[0] == keys[1] != keys[2]


async def test_an_ambiguous_file_and_a_taken_name_are_asked_about(visit):
    async with visit(expected=REFUSED) as console:
        await console.drop("visits.csv", b"day,kind,guests\n01/02/2024,tour,3\n03/04/2024,talk,5\n")
        await expect(console.dialog).to_contain_text("How are the dates written?")
        await console.dialog.get_by_label("Day first").check()
        await console.button("Import").click()
        await expect(console.button("Data source: visits")).to_be_visible()
        await console.ask("total guests by kind in February 2024")
        await expect_figures(console.shown, tour=3)

        await console.drop("visits.csv", b"kind,guests\nfair,8\ntour,1\n")
        await console.dialog.get_by_label("Keep both").check()
        await console.button("Import").click()
        await expect(console.page.locator(".source-picker")).to_contain_text("2")
        await console.ask("total guests by kind")
        await expect_figures(console.shown, fair=8, tour=1)

        await console.drop("visits (2).csv", b"kind,guests\nfair,9\ntour,2\n")
        await console.dialog.get_by_label("Replace it").check()
        await console.button("Import").click()
        await expect_figures(console.shown, fair=9, tour=2)
