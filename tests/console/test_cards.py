from playwright.async_api import expect

from tallytree.orchestrator.v1.orchestrator_pb2 import PutChainRequest
from tests.console.conftest import REFUSED
from tests.console.driving import expect_figures

PARCELS = b"id,billing_city,delivery_city\n1,Oslo,Cork\n2,Oslo,Lima\n3,Oslo,Cork\n4,Cork,Cork\n"
CHAIN = """
name: checked
nodes:
  - {id: start, type: start}
  - {id: report, type: page, request: number of orders by channel, save: false}
  - {id: confirm, type: approval, message: "Save this page?"}
  - {id: save, type: page, draft: report}
  - {id: done, type: end, message: It is saved.}
edges:
  - {from: start, to: report}
  - {from: report, to: confirm}
  - {from: confirm, to: save}
  - {from: save, to: done}
"""


async def test_each_option_of_a_question_can_be_tried_as_a_branch(visit):
    async with visit() as console:
        await console.drop("parcels.csv", PARCELS)
        await expect(console.button("Data source: parcels")).to_be_visible()
        await console.ask("number of parcels by city")
        question = console.page.get_by_role("region", name="Question")

        await question.get_by_role("button", name="billing").click()
        await expect_figures(console.shown, Oslo=3, Cork=1)
        await question.get_by_role("button", name="delivery").click()
        await expect_figures(console.shown, Cork=3, Lima=1)
        await expect(console.said.last).to_contain_text("delivery")
        await expect(console.thread).to_contain_text("2 / 2")


async def test_a_plan_is_rejected_with_a_reason_then_edited_and_so_is_its_sql(visit):
    async with visit(expected=REFUSED) as console:
        page, card = console.page, console.approval
        await page.get_by_role("switch", name="Review").check()
        await console.ask("number of orders by status")
        await console.button("Reject").click()
        await card.get_by_label("Reason").fill("only retail")
        await page.reload()
        await card.get_by_label("Reason").press("Enter")
        await expect(console.thread).to_contain_text("You rejected: only retail")

        await console.button("Edit").click()
        await card.get_by_label("Page title").fill("Shop floor")
        await console.button("Approve with changes").click()
        await expect(card).to_contain_text("'retail'")

        await console.button("Edit").click()
        await card.get_by_label("SQL").fill("DROP TABLE orders")
        await console.button("Approve with changes").click()
        await expect(card.get_by_role("alert")).to_contain_text("SELECT")
        await card.get_by_label("SQL").fill("SELECT name FROM regions WHERE id = 3")
        await console.button("Approve with changes").click()
        await expect(console.shown.get_by_role("heading").first).to_contain_text("Shop floor")
        await expect(console.shown.get_by_role("cell", name="Islands")).to_be_visible()


async def test_a_chains_approval_shows_the_rows_that_it_is_about(visit, site):
    await site.services.caller(None).orchestrator.PutChain(PutChainRequest(text=CHAIN))
    async with visit() as console:
        await console.ask("/run checked")
        await expect(console.approval.get_by_role("row", name="retail 4")).to_be_visible()
        await console.button("Approve").click()
        await expect(console.thread.locator(".messages")).to_contain_text("It is saved.")


async def test_a_page_of_many_parts_folds_its_readings(visit):
    async with visit() as console:
        await console.ask("orders overview")
        readings = console.thread.locator(".page-card li")
        await expect(readings.first).to_be_hidden()
        await console.thread.get_by_text("parts were read").click()
        await expect(readings.first).to_be_visible()
        await expect(console.shown.locator("[data-component]")).to_have_count(
            await readings.count()
        )
